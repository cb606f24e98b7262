package mailpit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// addressFields are the fields that each prefix looks in.
var addressFields = map[string][]match.Field{
	"to":        {match.HeaderTo},
	"from":      {match.HeaderFrom},
	"cc":        {match.HeaderCc},
	"bcc":       {match.Bcc},
	"reply-to":  {match.HeaderReplyTo},
	"addressed": {match.HeaderTo, match.HeaderFrom, match.HeaderCc, match.Bcc, match.HeaderReplyTo},
}

// textTerms returns two terms for a word that looks for text. exact compares as Mailpit does. forgiving ignores case
// in every script and spacing, and mostly answers without parsing the mail.
func textTerms(word match.Word) (exact, forgiving match.Term) {
	cleaned := clean(word.Text)
	switch word.Prefix {
	case "":
		return anywhereLike(cleaned), match.Indexed(word.Text)
	case "subject":
		return fieldLike(match.Subject, word.Text), match.Subject.Includes(word.Text)
	case "message-id":
		if strings.HasSuffix(cleaned, wire.GeneratedDomain) { // the index does not have these
			term := match.Is(cleaned, func(m *match.Mail) bool { return strings.EqualFold(wire.MessageID(m.Summary), cleaned) })
			return term, term
		}
		return fieldLike(match.MessageID, cleaned), match.MessageID.Includes(cleaned)
	}
	var exacts, forgivings []match.Term
	for _, field := range addressFields[word.Prefix] {
		exacts = append(exacts, fieldLike(field, cleaned))
		forgivings = append(forgivings, field.Includes(word.Text), field.Includes(cleaned))
	}
	return match.Or(exacts...), match.Or(forgivings...)
}

// clean lowers text and turns some punctuation into spaces. Mailpit does so to a search, and to the text that a word
// without a prefix is sought in.
func clean(text string) string {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("<>\",;()\uFEFF", r) }
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, isSeparator), " "))
}

// likePattern reads text as SQLite's LIKE does: % is any text, _ is any character, and only ASCII letters ignore case.
func likePattern(text string) *regexp.Regexp {
	wildcards := strings.NewReplacer("%", ".*", "_", ".")
	return regexp.MustCompile("(?s)" + wildcards.Replace(regexp.QuoteMeta(lowerASCII(text))))
}

func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, text)
}

// hasWords holds for mail that has every word of a LIKE pattern somewhere. It lets the index skip all other mail.
func hasWords(text string) match.Term {
	var terms []match.Term
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == '%' || r == '_' || r == ' ' }) {
		terms = append(terms, match.Indexed(word))
	}
	return match.And(terms...)
}

func fieldLike(field match.Field, text string) match.Term {
	pattern := likePattern(text)
	fits := match.Is("like "+text, func(m *match.Mail) bool {
		return pattern.MatchString(lowerASCII(strings.Join(field.Values(m), "\n")))
	})
	return match.And(fits, hasWords(text))
}

func anywhereLike(text string) match.Term {
	pattern := likePattern(text)
	inSubject := match.Is("like "+text, func(m *match.Mail) bool { return pattern.MatchString(clean(m.Subject)) })
	inMail := match.BodyIs("like "+text, func(m *match.Mail) bool { return pattern.MatchString(searchedText(m)) })
	return match.And(hasWords(text), match.Or(inSubject, inMail)) // the subject needs no parse
}

// searchedText returns what Mailpit searches for a word without a prefix, in its order.
func searchedText(m *match.Mail) string {
	parsed := m.Body.Parsed
	texts := slices.Concat(
		[]string{parsed.Get("From"), m.Subject, parsed.Get("To"), parsed.Get("Cc")},
		match.Bcc.Values(m),
		[]string{parsed.Get("Reply-To"), m.Envelope.From, cmp.Or(searchedHTML(parsed.HTML), parsed.Text)},
		attachmentNames(parsed),
	)
	return clean(strings.Join(texts, " "))
}

func attachmentNames(parsed *message.Parsed) []string {
	var names []string
	for _, part := range parsed.Attachments {
		if isAttachment(part) {
			names = append(names, part.Filename)
		}
	}
	return names
}
