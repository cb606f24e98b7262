package extract

import (
	"strings"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

const (
	minSecretLength = 4
	maxSecretLength = 256
	// maxWordBytes is more than a secret can take up with its label and punctuation.
	maxWordBytes = 2 * utf8.UTFMax * maxSecretLength
)

// secret is text that looks like a password, token or key. Unlike a candidate it may have any symbol, and is returned
// exactly as written.
type secret struct {
	page.Span
	value     string
	look      look
	certainty certainty // Where it cannot be told where it ends, neither it nor a part of it is a code.
}

func findSecrets(d *document) []secret {
	s := scanner{d}
	var found []secret
	done := 0
	for word := range s.eachWord() {
		if word.Start < done || word.End-word.Start < minSecretLength || s.isPlainWord(word) {
			continue
		}
		next := s.readSecret(word)
		if next.look != notSecret && s.isSetApartEnough(next) {
			found = page.AppendBounded(found, next, maxScored)
			done = next.End
		}
	}
	return found
}

// isPlainWord is a quick test for an ordinary word that nothing sets apart.
func (s scanner) isPlainWord(word page.Span) bool {
	letters := s.Slice(word)
	if last := letters[len(letters)-1]; last == '.' || last == ',' || last == ':' {
		letters = letters[:len(letters)-1]
	}
	if !isWrittenAsWord(letters) {
		return false
	}
	if !isASCII(letters) || chars.IsUpper(letters[0]) && mayBeWord(letters) {
		return true
	}
	before := strings.TrimRight(chars.Tail(s.Text[:word.Start], maxMarginBytes), " ")
	if before == "" || chars.EndsWithAny(before, "\n\t:：=") {
		return false
	}
	_, isEmphasized := s.Emphasized.At(word.Start)
	return !isEmphasized
}

// isSetApartEnough is a quick test that spares reading the label of most words and numbers.
func (s scanner) isSetApartEnough(found secret) bool {
	if found.look >= nameLook || len(found.value) > maxDigits && found.look == numberLook {
		return true
	}
	before := s.startOfLine(found.Start)
	if before == "" || chars.EndsWithAny(before, ":：=") {
		return found.look == numberLook || s.restOfLine(found.End) == ""
	}
	return found.look == spacedLook && s.isEmphasized(found.Span)
}

func (s scanner) readSecret(word page.Span) secret {
	if link, ok := s.LinkBefore(word.End); ok && link.End > word.Start {
		if s.IsPlainText || strings.Contains(s.Slice(word), "://") {
			return secret{}
		}
	}
	if word.End-word.Start > maxWordBytes {
		value := chars.Head(s.Slice(word), maxSecretLength)
		return secret{Span: word, value: value, look: lookOf(value), certainty: uncertain}
	}
	if spaced, ok := s.readSpacedSecret(word); ok {
		return spaced
	}
	bounds, certainty := s.secretBounds(word)
	value := strings.Map(withoutInvisible, s.Slice(bounds))
	found := secret{Span: bounds, value: value, look: lookOf(value), certainty: certainty}
	if _, isStruck := s.Struck.At(bounds.Start); isStruck || found.look == notSecret {
		return secret{}
	}
	if end, continues := s.continuation(found); continues {
		found.End = end
		found.certainty = uncertain
	}
	if utf8.RuneCountInString(value) > maxSecretLength {
		found.certainty = uncertain
	}
	return found
}

// readSpacedSecret reads lower-case words that fill their emphasis, their quotes or the rest of their line.
func (s scanner) readSpacedSecret(first page.Span) (secret, bool) {
	const minWords, minWordLength = 3, 3
	start := first.Start
	rest := chars.Head(s.Text[start:], maxSecretLength)
	end := strings.IndexAny(rest, "\r\n\t")
	if emphasis, ok := s.Emphasized.At(start); ok && emphasis.Start == start {
		end = min(emphasis.End-start, len(rest))
	} else if rest[0] == '"' {
		start++
		rest = rest[1:]
		end = strings.IndexByte(rest, '"')
	} else if end < 0 && start+len(rest) == len(s.Text) {
		end = len(rest)
	}
	if end <= 0 || !chars.IsLower(rest[0]) {
		return secret{}, false
	}
	value := strings.TrimRight(rest[:end], " ")
	if strings.TrimLeft(value, "abcdefghijklmnopqrstuvwxyz ") != "" {
		return secret{}, false
	}
	words := strings.Split(value, " ")
	if len(words) < minWords || !all(words, func(word string) bool { return len(word) >= minWordLength }) {
		return secret{}, false
	}
	return secret{Span: span(start, start+len(value)), value: value, look: spacedLook}, true
}

// continuation returns the end of the words after a secret that may be more of it, as when a long token is wrapped.
func (s scanner) continuation(first secret) (end int, continues bool) {
	const minWrappedLength = 40
	if first.look < nameLook {
		return 0, false
	}
	end = first.End
	previousLength := len(first.value)
	for end-first.Start < 2*maxSecretLength {
		rest, isNextLine := strings.CutPrefix(strings.TrimLeft(s.Text[end:], " \r"), "\n")
		rest = strings.TrimLeft(rest, " ")
		next := rest[:wordLength(chars.Head(rest, maxWordBytes))]
		nextEnd := len(s.Text) - len(rest) + len(next)
		if next == "" || nextEnd-len(next) == end || s.restOfLine(nextEnd) != "" {
			break
		}
		isShortTail := isNextLine && previousLength >= minWrappedLength && !isGreetingOrRule(next)
		isMore := !all(pieces(next), mayBeWord) && lookOf(next) == randomLook && !strings.HasSuffix(next, ":")
		if !isShortTail && !isMore || strings.Contains(next, "://") {
			break
		}
		end = nextEnd
		previousLength = len(next)
	}
	return end, end > first.End
}

// isGreetingOrRule tells a line such as "Thanks," or "-----".
func isGreetingOrRule(line string) bool {
	const minLength = 4
	word := strings.TrimRight(line, ",.!:")
	isGreeting := isWrittenAsWord(word) && chars.IsUpper(word[0])
	return len(line) >= minLength && (isGreeting || strings.TrimFunc(line, chars.IsDecoration) == "")
}

func withoutInvisible(r rune) rune {
	if chars.IsInvisible(r) {
		return -1
	}
	return r
}
