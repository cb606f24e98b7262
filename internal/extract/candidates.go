package extract

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

const (
	minCodeLength = 4
	maxCodeLength = 32
	// maxScored bounds the work on a mail of endless numbers or links: only so many are scored from each end.
	maxScored = 200
	// maxScannedBytes does the same for a huge body, such as a pasted log: codes are sought this far from each end.
	maxScannedBytes = 1 << 20
)

// candidate is text that looks like a code.
type candidate struct {
	page.Span
	code             string // in ASCII, without spaces
	shape            shape
	isUnevenlySpaced bool // like a phone number
}

// scanner finds the candidates of a document, going only by their look and the characters that touch them.
type scanner struct{ *document }

func findCandidates(d *document) []candidate {
	s := scanner{d}
	var found []candidate
	offset := 0
	for {
		token := s.nextToken(s.skipProse(offset))
		if token.code == "" {
			return s.withoutLists(found)
		}
		if !s.isProse(token) {
			token = s.joinGroups(token)
			word := token.Span
			token = s.withoutGluedWord(token)
			token.shape = s.shapeOfToken(token)
			if token.shape != notCode && s.standsApart(word) && !s.isInWrittenURL(word) {
				found = page.AppendBounded(found, token, maxScored)
			}
		}
		offset = s.skipMiddle(token.End)
	}
}

// withoutGluedWord cuts "482913If" to its digits. Text that is made from HTML may lack the break between the two.
func (s scanner) withoutGluedWord(token candidate) candidate {
	if hasGluedWord(token.code) && strings.HasPrefix(s.Slice(token.Span), token.code) {
		token.code = token.code[:chars.LeadingDigits(token.code)]
		token.End = token.Start + len(token.code)
	}
	return token
}

func hasGluedWord(code string) bool {
	digits := chars.LeadingDigits(code)
	word := code[digits:]
	if digits < minCodeLength || digits > maxUsualDigits || len(word) < 2 || !chars.IsUpper(word[0]) {
		return false
	}
	isLikelyCode := digits >= 6 || len(word) >= 4
	return isWrittenAsWord(word) && strings.ContainsAny(strings.ToLower(word), "aeiouy") && isLikelyCode
}

func (s scanner) isInWrittenURL(token page.Span) bool {
	return s.IsPlainText && s.IsInLink(token.Start)
}

func (s scanner) shapeOfToken(token candidate) shape {
	if len(token.code) < minCodeLength || len(token.code) > maxCodeLength {
		return notCode
	}
	token.shape = shapeOf(token.code)
	if token.shape == notCode || token.shape.isLettersOnly() && !s.mayBeLetterCode(token) {
		return notCode
	}
	if _, isStruck := s.Struck.At(token.Start); isStruck {
		return notCode
	}
	if token.isUnevenlySpaced {
		return phoneLike
	}
	return token.shape
}

// skipMiddle moves an offset in the middle of a huge text on to the first word near its end.
func (s scanner) skipMiddle(offset int) int {
	middleEnd := len(s.Text) - maxScannedBytes
	if offset < maxScannedBytes || offset >= middleEnd {
		return offset
	}
	if space := strings.IndexAny(s.Text[middleEnd:], " \n"); space >= 0 {
		return middleEnd + space
	}
	return len(s.Text)
}

// withoutLists drops runs of like candidates with no words between them, such as backup codes.
func (s scanner) withoutLists(found []candidate) []candidate {
	const minListLength = 3
	kept := found[:0]
	for len(found) > 0 {
		n := 1
		for n < len(found) && s.continuesList(found[n-1], found[n]) {
			n++
		}
		if n < minListLength {
			kept = append(kept, found[:n]...)
		}
		found = found[n:]
	}
	return kept
}

func (s scanner) continuesList(a, b candidate) bool {
	if len(a.code) != len(b.code) || a.code == b.code {
		return false
	}
	return !strings.ContainsFunc(s.Text[a.End:b.Start], unicode.IsLetter)
}

// skipProse moves an offset at the end of a word past the lower-case words that follow in mid-line. They are most of
// a mail, and none is a code or a secret.
func (s scanner) skipProse(offset int) int {
	text := s.Text
	if offset == 0 || !chars.IsAlnum(text[offset-1]) {
		return offset
	}
	if emphasis, ok := s.Emphasized.From(offset); ok {
		text = text[:max(offset, emphasis.Start)]
	}
	for offset < len(text) && text[offset] == ' ' {
		end := offset + 1
		for end < len(text) && chars.IsLower(text[end]) {
			end++
		}
		hasNextWord := end+1 < len(text) && text[end] == ' ' && chars.IsAlnum(text[end+1])
		if end-offset <= len(" a") || !hasNextWord {
			break
		}
		offset = end
	}
	return offset
}

// isProse is a quick test for an ordinary word in the middle of a line.
func (s scanner) isProse(token candidate) bool {
	if !s.hasWordAfter(token.End) || len(token.code) < 2 || !chars.IsLetter(token.code[0]) {
		return false
	}
	for i := 1; i < len(token.code); i++ {
		if !chars.IsLower(token.code[i]) {
			return false
		}
	}
	_, isEmphasized := s.Emphasized.At(token.Start)
	return !isEmphasized
}

func (s scanner) hasWordAfter(offset int) bool {
	after := s.Text[offset:]
	return len(after) >= 2 && after[0] == ' ' && chars.IsAlnum(after[1])
}

// mayBeLetterCode keeps the ordinary words of a mail from being scored.
func (s scanner) mayBeLetterCode(c candidate) bool {
	isOneWord := c.shape == wordLike && !strings.Contains(c.code, "-")
	if c.code == strings.ToUpper(c.code) {
		isSetApart := s.isEmphasized(c.Span) || !s.hasWordAfter(c.End)
		return !isOneWord || isSetApart && !isOrdinaryWord(c.code)
	}
	if isOneWord {
		return false // It is read as a secret, which needs a closer label.
	}
	if s.isEmphasized(c.Span) {
		return true
	}
	if !s.endsLine(c.End) {
		return false
	}
	return c.shape == randomLetters || strings.Contains(c.code, "-") || s.startsLine(c.Start)
}
