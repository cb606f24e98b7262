package extract

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/page"
)

// withSecrets adds a document's secrets to its scored candidates, and drops the candidates that are pieces of one.
func withSecrets(d *document, scored []scoredCode, topic func() summary) []scoredCode {
	for _, s := range findSecrets(d) {
		isDecided := func(c scoredCode) bool { return s.isDecidedBy(c) }
		if slices.ContainsFunc(scored, isDecided) {
			continue
		}
		e := readSecretEvidence(d, s)
		score := e.score(d, topic)
		isLabelled := score >= minCodeScore
		scored = slices.DeleteFunc(scored, func(c scoredCode) bool {
			if isLabelled {
				return overlap(c.span, s.Span) || endsLabelOf(d, c.span, s.Span)
			}
			return s.hasPiece(c)
		})
		if isLabelled {
			code := scoredCode{code: s.value, written: s.value, span: s.Span, score: score, mayBePart: !e.isWhole()}
			scored = append(scored, code)
		}
	}
	return scored
}

// isDecidedBy reports whether the candidate is a code already, and has the whole secret or more, as "ABCD 1234" has.
func (s secret) isDecidedBy(c scoredCode) bool {
	return c.score >= minCodeScore && c.span.Start <= s.Start && s.End <= c.span.End && s.certainty == certain
}

// hasPiece reports whether the candidate is a part of a random string.
func (s secret) hasPiece(c scoredCode) bool {
	isWhole := c.span.Start <= s.Start && s.End <= c.span.End
	isNumberInText := isDashedNumber(c.code) && (len(c.code) >= 6 || all(pieces(s.value), isWordOrNumber))
	return s.look >= nameLook && overlap(c.span, s.Span) && !isWhole && !isNumberInText
}

func overlap(a, b page.Span) bool { return a.Start < b.End && b.Start < a.End }

// endsLabelOf tells the name in "The password for kim99 is X".
func endsLabelOf(d *document, name, value page.Span) bool {
	const maxGapBytes = 16
	if name.End > value.Start || value.Start-name.End > maxGapBytes {
		return false
	}
	gap := d.phrase(span(name.End, value.Start))
	return gap.words() == 0 && gap.endsInColon() || gap.words() == 1 && gap.has(isWord)
}
