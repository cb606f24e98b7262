package extract

import (
	"regexp"
	"slices"

	"github.com/catcher-mail/catcher/internal/page"
	"github.com/catcher-mail/catcher/internal/vocabulary"
)

// CodeHint narrows the choice of code.
type CodeHint struct {
	// Length is how many characters the code has, with or without its separators.
	Length int
	// Pattern is what the code looks like. If it matches no plausible code whole, the mail is searched for it.
	Pattern *regexp.Regexp
}

type scoredCode struct {
	code      string
	written   string // as the mail has it
	span      page.Span
	score     int
	mayBePart bool // of a secret whose end is unclear
}

// Code returns the one-time code that a person would type, or "".
func (m *Mail) Code(hint CodeHint) string {
	for c := range m.eachCode {
		if !hint.fitsLength(c.code) && !hint.fitsLength(c.written) {
			continue
		}
		for _, form := range [...]string{c.code, withoutHyphens(c.code)} {
			if hint.Pattern == nil || matchesWhole(hint.Pattern, form) {
				return form
			}
		}
	}
	if hint.Pattern == nil {
		return ""
	}
	return m.searchPattern(hint)
}

// Codes returns every plausible code, best first. It is never nil.
func (m *Mail) Codes() []string {
	codes := []string{}
	for c := range m.eachCode {
		if !slices.Contains(codes, c.code) {
			codes = append(codes, c.code)
		}
	}
	return codes
}

// Secrets returns what a log should hide: the codes, and what is known of any secret whose end is unclear.
func (m *Mail) Secrets() []string {
	var secrets []string
	for c := range m.eachSecret {
		secrets = append(secrets, c.code)
	}
	return secrets
}

func (m *Mail) eachCode(yield func(scoredCode) bool) {
	for c := range m.eachSecret {
		if !c.mayBePart && !yield(c) {
			return
		}
	}
}

// eachSecret yields those of the subject and the body that a person is shown, then those of the other body.
func (m *Mail) eachSecret(yield func(scoredCode) bool) {
	if m.rankedCodes == nil {
		m.rankedCodes = map[*document][]scoredCode{}
	}
	for body := range m.eachBody {
		codes, known := m.rankedCodes[body]
		if !known {
			codes = rankCodes(m.subjectDocument(), body)
			m.rankedCodes[body] = codes
		}
		for _, c := range codes {
			if !yield(c) {
				return
			}
		}
	}
}

// rankCodes returns the plausible codes of a subject and body, best first.
func rankCodes(subject, body *document) []scoredCode {
	const openingSentences = 4 // of the body, which say what the subject is about
	inBody := scoreDocument(body, func() summary { return subject.summarize(subject.all()) })
	inSubject := scoreDocument(subject, func() summary { return body.summarizeAfter(page.Span{}, openingSentences) })
	if len(inSubject) > 0 && vocabulary.IsIssueTitle(subject.Text) {
		for i := range inSubject {
			inSubject[i].score = otherNumberScore
		}
	}
	scored := append(inBody, inSubject...)

	isOtherNumber := map[string]bool{}
	for _, c := range scored {
		if c.score == otherNumberScore {
			isOtherNumber[c.code] = true
		}
	}
	var codes []scoredCode
	for _, c := range scored {
		if isOtherNumber[c.code] {
			c.score -= otherNumberElsewherePenalty
		}
		if c.score >= minCodeScore {
			codes = append(codes, c)
		}
	}
	slices.SortStableFunc(codes, func(a, b scoredCode) int { return b.score - a.score })
	return codes
}

// scoreDocument scores all that may be a code.
func scoreDocument(d *document, topic func() summary) []scoredCode {
	candidates := findCandidates(d)
	scored := make([]scoredCode, len(candidates))
	for i, c := range candidates {
		scored[i] = scoredCode{code: c.code, written: d.Slice(c.Span), span: c.Span, score: scoreCode(d, c, topic)}
	}
	return withSecrets(d, scored, topic)
}
