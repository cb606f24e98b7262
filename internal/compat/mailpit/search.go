package mailpit

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

const maxSearchBytes = 4096

// prefixes are those that take a value. Any other is part of a word to look for.
var prefixes = []string{
	"to", "from", "cc", "bcc", "reply-to", "addressed", "subject", "message-id", "tag", "after", "before",
}

// parseSearch reads Mailpit's search syntax. zone applies to dates without a time zone.
func parseSearch(search, zone string) (filter match.Filter, err error) {
	if len(search) > maxSearchBytes {
		return filter, wire.BadRequest("The search is %d bytes long; the limit is %d.", len(search), maxSearchBytes)
	}
	for _, word := range splitSearch(strings.ToValidUTF8(search, "\uFFFD")) {
		if isEmpty(word) {
			continue // Mailpit ignores a word such as "to:"
		}
		if word.Prefix != "after" && word.Prefix != "before" {
			filter.Terms = append(filter.Terms, searchTerm(word))
			continue
		}
		at, err := parseDate(word, zone)
		if err != nil {
			return filter, err
		}
		wantsEarlier := word.Prefix == "before"
		if word.Not {
			wantsEarlier = !wantsEarlier
		}
		if wantsEarlier {
			filter.Terms = append(filter.Terms, match.Not(match.ReceivedSince(at.Add(time.Millisecond))))
		} else if at.After(filter.Since) {
			filter.Since = at // unlike a term, this skips all earlier mail
		}
	}
	return filter, nil
}

// splitSearch cuts at spaces outside quotes. Quotes are dropped first, so "-subject:a b" is -subject:"a b".
func splitSearch(search string) []match.Word {
	var words []match.Word
	var text strings.Builder
	quoted := false
	for _, r := range search {
		switch {
		case r == '"':
			quoted = !quoted
		case r == ' ' && !quoted:
			words = append(words, parseWord(text.String()))
			text.Reset()
		default:
			text.WriteRune(r)
		}
	}
	return append(words, parseWord(text.String()))
}

func parseWord(text string) match.Word {
	word := match.Word{Text: strings.TrimSpace(text)}
	if len(word.Text) > 1 && (word.Text[0] == '-' || word.Text[0] == '!') {
		word.Not = true
		word.Text = word.Text[1:]
	}
	prefix, value, hasColon := strings.Cut(word.Text, ":")
	prefix = strings.ToLower(prefix)
	if hasColon && slices.Contains(prefixes, prefix) {
		word.Prefix = prefix
		word.Text = value
	}
	return word
}

func isEmpty(word match.Word) bool {
	if word.Prefix == "subject" {
		return fold.Loose(word.Text) == ""
	}
	return fold.Loose(clean(word.Text)) == ""
}

// searchTerm never finds less than Mailpit. A word finds what Mailpit finds, and what catcher's more forgiving
// comparison does. A negated word leaves out only what Mailpit leaves out.
func searchTerm(word match.Word) match.Term {
	if term, ok := propertyTerm(word); ok {
		if word.Not {
			return match.Not(term)
		}
		return term
	}
	exact, forgiving := textTerms(word)
	if word.Not {
		return match.Not(exact)
	}
	return match.Or(forgiving, exact)
}

// propertyTerm returns the term for a word that does not look for text.
func propertyTerm(word match.Word) (term match.Term, ok bool) {
	if word.Prefix == "tag" {
		return tagTerm(word.Text), true
	}
	whole := strings.ToLower(word.Whole())
	switch whole {
	case "is:read":
		return match.Read(), true
	case "is:unread":
		return match.Not(match.Read()), true
	case "is:tagged":
		return match.HasTags(), true
	case "has:attachment", "has:attachments":
		return hasPart(isAttachment, isListedAttachment, word.Not), true
	case "has:inline", "has:inlines":
		return hasPart(isInline, isListedInline, word.Not), true
	}
	prefix, value, _ := strings.Cut(whole, ":")
	size, isSize := parseSize(clean(value))
	switch {
	case prefix == "larger" && isSize:
		return match.Larger(size), true
	case prefix == "smaller" && isSize:
		return match.Not(match.Larger(size - 1)), true
	}
	return match.Term{}, false
}

func tagTerm(text string) match.Term {
	tag := match.CleanTag(text)
	term := match.Tagged(tag)
	if cleaned := clean(tag); !strings.EqualFold(cleaned, tag) {
		term = match.Or(term, match.Tagged(cleaned))
	}
	// To Mailpit, the run marker in name+run-ID@example.com is a tag.
	if run, isMarker := strings.CutPrefix(strings.ToLower(tag), "run-"); isMarker {
		term = match.Or(term, match.InRun(run))
	}
	return term
}

// hasPart looks for a part that Mailpit counts or, unless the word is negated, one that the message lists.
// It parses only mail whose preview counts a file.
func hasPart(counted, listed func(*message.Part) bool, negated bool) match.Term {
	fits := func(part *message.Part) bool { return counted(part) || !negated && listed(part) }
	attachment, _ := match.Has("attachment")
	inline, _ := match.Has("inline")
	return match.And(match.Or(attachment, inline), match.BodyIs("sent with such a part", func(m *match.Mail) bool {
		return slices.ContainsFunc(m.Body.Parsed.Attachments, fits)
	}))
}

func isAttachment(part *message.Part) bool {
	return part.Disposition == "attachment" || part.ContentType == "application/octet-stream"
}

func isInline(part *message.Part) bool { return part.Disposition == "inline" }

// sizeUnits are powers of 1024, as in Mailpit.
var sizeUnits = map[string]float64{"": 1, "k": 1 << 10, "kb": 1 << 10, "m": 1 << 20, "mb": 1 << 20}

// parseSize reads 500, 15k or 1.5mb as a number of bytes.
func parseSize(text string) (int64, bool) {
	digits := strings.TrimRight(text, "kmb ")
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, false
	}
	unit := strings.TrimSpace(text[len(digits):])
	size := number * sizeUnits[unit] // 0 for an unknown unit
	return int64(size), size >= 1 && size < 1<<60
}
