package extract

import (
	"strings"
	"unicode"
)

const (
	minCodeLength = 4
	maxCodeLength = 32
	// maxJudged bounds the work on a mail of endless numbers or links: only so many are judged from each end.
	maxJudged = 200
	// maxReach does the same for a body of many megabytes, such as a pasted log: codes are sought this far from each end.
	maxReach = 1 << 20
)

// candidate is text that has the look of a code.
type candidate struct {
	span
	code   string // in ASCII, without spaces
	shape  shape
	uneven bool // it is spaced like a phone number
}

// candidates returns what on the page could be a code, going by its look and the characters that touch it.
func (p *page) candidates() []candidate {
	var found []candidate
	for t := p.tokenFrom(0); t.code != ""; t = p.tokenFrom(p.withinReach(t.end)) {
		if p.isProse(t) {
			continue
		}
		t = p.joinGroups(t)
		if len(t.code) < minCodeLength || len(t.code) > maxCodeLength {
			continue
		}
		if t.shape = shapeOf(t.code); t.shape == notCode || t.shape.isLettersOnly() && !p.mayBeLetterCode(t) {
			continue
		}
		if t.uneven {
			t.shape = oddNumber
		}
		if _, crossedOut := spanAt(p.struck, t.start); !crossedOut && p.standsFree(t.span) {
			found = appendBounded(found, t)
		}
	}
	return p.withoutLists(found)
}

// withinReach moves an offset in the middle of a huge page on to the first word near its end.
func (p *page) withinReach(offset int) int {
	ending := len(p.text) - maxReach
	if offset < maxReach || offset >= ending {
		return offset
	}
	if space := strings.IndexAny(p.text[ending:], " \n"); space >= 0 {
		return ending + space
	}
	return len(p.text)
}

// withoutLists drops runs of like candidates with no words between them, such as backup codes.
func (p *page) withoutLists(found []candidate) []candidate {
	const shortestList = 3
	kept := found[:0]
	for len(found) > 0 {
		n := 1
		for n < len(found) && p.continuesList(found[n-1], found[n]) {
			n++
		}
		if n < shortestList {
			kept = append(kept, found[:n]...)
		}
		found = found[n:]
	}
	return kept
}

func (p *page) continuesList(a, b candidate) bool {
	return len(a.code) == len(b.code) && a.code != b.code && !strings.ContainsFunc(p.text[a.end:b.start], unicode.IsLetter)
}

// appendBounded appends to a list that keeps its first and its latest items.
func appendBounded[T any](list []T, item T) []T {
	if len(list) == 3*maxJudged {
		list = append(list[:maxJudged], list[2*maxJudged:]...)
	}
	return append(list, item)
}

// isProse is a quick test for an ordinary word in the middle of a line.
func (p *page) isProse(t candidate) bool {
	if len(t.code) < 2 || !isLetter(t.code[0]) || t.end+1 >= len(p.text) || p.text[t.end] != ' ' || !isAlnum(p.text[t.end+1]) {
		return false
	}
	for i := 1; i < len(t.code); i++ {
		if !isLower(t.code[i]) {
			return false
		}
	}
	_, stressed := spanAt(p.stressed, t.start)
	return !stressed
}

// mayBeLetterCode keeps the ordinary words of a mail from being looked up.
func (p *page) mayBeLetterCode(c candidate) bool {
	if c.code == strings.ToUpper(c.code) || p.isStressed(c.span) {
		return true
	}
	return p.endsLine(c.end) && (c.shape == randomLetters || strings.Contains(c.code, "-") || p.startsLine(c.start))
}

// isStressed reports whether s stands out from the words around it.
func (p *page) isStressed(s span) bool {
	const quotes = 4
	if mark, ok := spanAt(p.stressed, s.start); ok {
		return mark.start >= s.start-quotes && mark.end <= s.end+quotes || p.isAlone(s)
	}
	return strings.ContainsRune("*`\"“«„[【「", lastRune(p.text[:s.start])) && strings.ContainsRune("*`\"”»“]】」", firstRune(p.text[s.end:]))
}
