package extract

import (
	"slices"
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
		token := s.nextToken(offset)
		if token.code == "" {
			return s.withoutLists(found)
		}
		if !s.isProse(token) {
			token = s.joinGroups(token)
			token.shape = s.shapeOfToken(token)
			if token.shape != notCode && s.standsApart(token.Span) {
				found = appendBounded(found, token)
			}
		}
		offset = s.skipMiddle(token.End)
	}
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

// appendBounded appends to a list that keeps its first and its latest maxScored items, and drops some between.
func appendBounded[T any](list []T, item T) []T {
	if len(list) == 3*maxScored {
		list = slices.Delete(list, maxScored, 2*maxScored)
	}
	return append(list, item)
}

// isProse is a quick test for an ordinary word in the middle of a line.
func (s scanner) isProse(token candidate) bool {
	after := s.Text[token.End:]
	hasNextWord := len(after) >= 2 && after[0] == ' ' && chars.IsAlnum(after[1])
	if !hasNextWord || len(token.code) < 2 || !chars.IsLetter(token.code[0]) {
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

// mayBeLetterCode keeps the ordinary words of a mail from being scored.
func (s scanner) mayBeLetterCode(c candidate) bool {
	if c.code == strings.ToUpper(c.code) || s.isEmphasized(c.Span) {
		return true
	}
	if !s.endsLine(c.End) {
		return false
	}
	return c.shape == randomLetters || strings.Contains(c.code, "-") || s.startsLine(c.Start)
}
