package extract

import (
	"regexp"
	"slices"
)

// CodeHint narrows the choice of code.
type CodeHint struct {
	Length  int            // how many characters it has, with or without its separators
	Pattern *regexp.Regexp // what it looks like; failing a plausible code that it matches whole, it is searched for
}

type scoredCode struct {
	candidate
	written string // as the mail has it
	score   int
}

// Code returns the one-time code that a person would type, or "".
func (m *Mail) Code(h CodeHint) string {
	for c := range m.rankedCodes {
		if !h.fitsLength(c.code) && !h.fitsLength(c.written) {
			continue
		}
		for _, form := range [...]string{c.code, withoutHyphens(c.code)} {
			if h.Pattern == nil || matchesWhole(h.Pattern, form) {
				return form
			}
		}
	}
	if h.Pattern == nil {
		return ""
	}
	return m.search(h)
}

// Codes returns every plausible code, best first. It is never nil.
func (m *Mail) Codes() []string {
	codes := []string{}
	for c := range m.rankedCodes {
		if !slices.Contains(codes, c.code) {
			codes = append(codes, c.code)
		}
	}
	return codes
}

// rankedCodes yields the codes of the subject and the body that a person is shown, then those of the other body.
func (m *Mail) rankedCodes(yield func(scoredCode) bool) {
	for i, body := range m.bodies {
		if m.codes[i] == nil {
			m.codes[i] = rank(m.fromSubject(), body)
		}
		for _, c := range m.codes[i] {
			if !yield(c) {
				return
			}
		}
	}
}

// rank returns the plausible codes of a subject and body, best first. It is never nil.
func rank(subject, body *page) []scoredCode {
	const opening = 4 // sentences of the body that say what the subject is about
	var scored []scoredCode
	inSubject := subject.candidates()
	if inBody := body.candidates(); len(inBody) > 0 {
		scored = body.scoreAll(scored, inBody, subject.summary(span{0, len(subject.text)}))
	}
	if len(inSubject) > 0 {
		scored = subject.scoreAll(scored, inSubject, body.following(span{}, opening))
	}
	// What is called an order number in one place is one everywhere, unless it is clearly labelled.
	const doubt = 4
	otherwise := map[string]bool{}
	for _, c := range scored {
		otherwise[c.code] = otherwise[c.code] || c.score == namedOtherwise
	}
	codes := []scoredCode{}
	for _, c := range scored {
		if c.score -= when(otherwise[c.code], doubt); c.score >= plausible {
			codes = append(codes, c)
		}
	}
	slices.SortStableFunc(codes, func(a, b scoredCode) int { return b.score - a.score })
	return codes
}

func (p *page) scoreAll(scored []scoredCode, candidates []candidate, background surroundings) []scoredCode {
	for _, c := range candidates {
		scored = append(scored, scoredCode{c, p.text[c.start:c.end], p.score(c, background)})
	}
	return scored
}
