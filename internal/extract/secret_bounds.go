package extract

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

const (
	// tokenSymbols are those of base64, UUIDs, JWTs and API keys. A password may have any other too.
	tokenSymbols = "-_+/=.~"
	punctuation  = ".,;:!?"
)

// certainty is how sure it is that the symbols beside a secret are not part of it.
type certainty uint8

const (
	certain certainty = iota
	// certainUnlessPassword is for the "!" after AB12CD: a code or token does not end so, but a password may.
	certainUnlessPassword
	uncertain
)

// certainIfToken is the certainty after cutting a symbol from a value. One that has such symbols may well end in one.
func certainIfToken(value string, c certainty) certainty {
	if hasPasswordSymbols(value) {
		return uncertain
	}
	return c
}

// secretBounds tells a secret from the label, quotes and punctuation that touch it.
func (s scanner) secretBounds(word page.Span) (page.Span, certainty) {
	if emphasis, ok := s.emphasisIn(word); ok {
		return emphasis, certain
	}
	if element, ok := s.elementIn(word); ok {
		return element, certain
	}
	word = s.withoutGluedLabel(word)
	if inner, ok := s.withoutWrapper(word); ok {
		return s.readWrapped(word, inner)
	}
	if inner, ok := s.beforeClosingBracket(word); ok {
		return inner, certainIfToken(s.Slice(inner), certain)
	}
	return s.withoutPunctuation(word)
}

// readWrapped decides whether the stars, quotes or brackets around inner are part of the secret.
func (s scanner) readWrapped(word, inner page.Span) (page.Span, certainty) {
	isAlone := s.startOfLine(word.Start) == "" && s.restOfLine(word.End) == ""
	if isAlone && !s.IsPlainText && !s.isSubject && !isShortCode(s.Slice(inner)) {
		return word, certain // HTML has its own ways to set a value apart.
	}
	if chars.StartsWithAny(s.Slice(word), "\"`") || strings.HasPrefix(s.Slice(word), "**") {
		return inner, certain
	}
	if isShortCode(s.Slice(inner)) {
		return inner, certain
	}
	return inner, certainIfToken(s.Slice(inner), certainUnlessPassword)
}

// emphasisIn returns the part of the word that markup sets apart, if only a label or punctuation is left over.
func (s scanner) emphasisIn(word page.Span) (page.Span, bool) {
	emphasis, ok := s.Emphasized.Within(word)
	if !ok || emphasis.End-emphasis.Start < minSecretLength {
		return page.Span{}, false
	}
	before := strings.TrimRight(s.Text[word.Start:emphasis.Start], `"'(`)
	after := strings.Trim(s.Text[emphasis.End:word.End], punctuation+`"')`)
	followsLabel := before == "" || chars.EndsWithAny(before, ":=") || isWrittenAsWord(before)
	return emphasis, followsLabel && (after == "" || isWrittenAsWord(after))
}

// elementIn returns the start of the word if it has an element to itself, and only punctuation is left over.
func (s scanner) elementIn(word page.Span) (page.Span, bool) {
	element, ok := s.LoneWords.Within(word)
	if !ok || element.Start != word.Start {
		return page.Span{}, false
	}
	after := s.Text[element.End:word.End]
	// Editors split a sentence into spans anywhere, so a last full stop inside one may be the sentence's.
	mayEndSentence := after == "" && strings.HasSuffix(s.Slice(element), ".")
	return element, len(after) <= 1 && strings.Trim(after, punctuation) == "" && !mayEndSentence
}

// withoutGluedLabel drops the start of "Password:x" or "OTP=x", and the colon after a label in another script.
func (s scanner) withoutGluedLabel(word page.Span) page.Span {
	text := s.Slice(word)
	i := strings.IndexAny(text, ":=")
	if i < 0 {
		return word
	}
	previous := chars.Last(s.Text[:word.Start])
	followsLetter := i == 0 && text[0] == ':' && (unicode.IsLetter(previous) || unicode.IsMark(previous))
	if followsLetter || s.endsLabel(span(word.Start, word.Start+i)) {
		word.Start += i + 1
	}
	return word
}

// endsLabel reports whether the start of a word is the last word of a label.
func (s scanner) endsLabel(start page.Span) bool {
	const minLength, maxLength = 2, 40
	word := s.Slice(start)
	isGlued := wordLength(chars.Head(s.Text[start.End+1:], maxLength)) > 0
	if !isGlued || len(word) < minLength || len(word) > maxLength || !all(pieces(word), mayBeWord) {
		return false
	}
	if hasPasswordSymbols(strings.ReplaceAll(word, "'", "")) {
		return false
	}
	if classesOf(word).has(isWord) {
		return isWrittenAsWord(word)
	}
	label := readPhrase(s.startOfLine(start.End))
	return label.endsWith(secretName|onceWord|authWord|confirmWord) && !strings.HasSuffix(s.startOfLine(start.Start), ":")
}

var wrappers = [...]struct{ open, close string }{
	{"**", "**"}, {"*", "*"}, {`"`, `"`}, {"`", "`"}, {"'", "'"}, {"(", ")"}, {"[", "]"}, {"<", ">"},
}

// withoutWrapper returns what is between a pair of quotes, stars or brackets, which punctuation may follow.
func (s scanner) withoutWrapper(word page.Span) (page.Span, bool) {
	text := s.Slice(word)
	if chars.EndsWithAny(text, ".,") {
		text = text[:len(text)-1]
	}
	for _, w := range wrappers {
		if len(text) > len(w.open+w.close) && strings.HasPrefix(text, w.open) && strings.HasSuffix(text, w.close) {
			return span(word.Start+len(w.open), word.Start+len(text)-len(w.close)), true
		}
	}
	return page.Span{}, false
}

// withoutPunctuation decides whether the word's last symbol is the sentence's.
func (s scanner) withoutPunctuation(word page.Span) (page.Span, certainty) {
	if !chars.EndsWithAny(s.Slice(word), punctuation) {
		return word, certain
	}
	mark := s.Text[word.End-1]
	shorter := span(word.Start, word.End-1)
	value := s.Slice(shorter)
	before := s.startOfLine(word.Start)
	rest := s.restOfLine(word.End)
	isAlone := rest == "" && before == ""
	isField := (rest == "" || rest[0] == '(') && chars.EndsWithAny(before, ":：=-–—")
	sentenceGoesOn := unicode.IsLower(chars.First(rest))
	isExclamation := mark == '!' || mark == '?'
	switch {
	case isNumber(value), isWrittenAsWord(value) && (!isField || !isExclamation):
		return shorter, certain
	case isShortCode(value) && (isAlone || isExclamation):
		return shorter, certainUnlessPassword
	case isAlone, isPunctuationOfOtherScript(chars.First(s.Text[word.End:])):
		return word, certain
	case isField && mark != '.' && (isExclamation || hasPasswordSymbols(value)):
		return word, certain
	case isField && !s.isInSentence(word):
		return shorter, certainIfToken(value, certainUnlessPassword)
	case sentenceGoesOn && (isExclamation || mark == '.'):
		return word, certain
	case isExclamation:
		return shorter, certainIfToken(value, certainUnlessPassword)
	case mark == '.' && !isField && !s.isSubject:
		return shorter, certain // A sentence needs its full stop.
	}
	return shorter, certainIfToken(value, certain)
}

// isShortCode tells capitals and digits such as AB12CD.
func isShortCode(value string) bool {
	return len(value) <= maxDigits && strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"+asciiDigits) == ""
}

// beforeClosingBracket finds the end of the secret in "(your password is x)".
func (s scanner) beforeClosingBracket(word page.Span) (page.Span, bool) {
	text := strings.TrimRight(s.Slice(word), punctuation)
	if !strings.HasSuffix(text, ")") {
		return page.Span{}, false
	}
	before := s.startOfLine(word.Start)
	isOpen := strings.LastIndexByte(before, '(') > strings.LastIndexByte(before, ')')
	return span(word.Start, word.Start+len(text)-1), isOpen
}

// isInSentence tells "Your password is: x" from the field "Password: x", which needs no punctuation.
func (s scanner) isInSentence(word page.Span) bool {
	const maxFieldWords = 4
	before := readPhrase(s.startOfLine(word.Start))
	return before.has(isWord|enterWord) || before.words() > maxFieldWords
}

// isPunctuationOfOtherScript tells marks such as "。" and "”", after which an ASCII mark would be one too many.
func isPunctuationOfOtherScript(r rune) bool { return r > unicode.MaxASCII && unicode.IsPunct(r) }

func hasPasswordSymbols(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return isSymbol(r) && !strings.ContainsRune(tokenSymbols, r) })
}
