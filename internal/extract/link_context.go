package extract

import "strings"

// readContext reads the words that lead up to the link, and those that follow in its sentence.
func (p *page) readContext(e *linkEvidence) {
	sentence := p.sentenceAround(e.span)
	before, after := span{sentence.start, e.start}, span{e.end, sentence.end}
	if e.alone {
		before = p.previous(sentence)
	}
	earlier := p.previous(before)
	switch {
	case strings.ContainsRune("?？؟", lastRune(p.text[earlier.start:earlier.end])) && !p.breaksParagraph(earlier, before):
		before.start = earlier.start // A question such as "Not you?" belongs with its answer.
	case !p.breaksParagraph(earlier, before):
		e.earlier = p.phrase(earlier).senses
	}
	// The words before an earlier link are that link's, and so are those before a later one.
	other, ok := p.lastLinkBefore(e.start)
	if ok && other.end > earlier.start {
		e.earlier = 0
	}
	if ok && other.end > before.start {
		before.start = min(other.end, before.end)
		e.inMenu = p.adjoin(other, e.span) && !p.refuses(other)
	}
	if other, ok := p.firstLinkAfter(e.end); ok && other.start < after.end {
		after.end = after.start
		e.inMenu = e.inMenu || p.adjoin(e.span, other) && !p.refuses(other)
	}
	e.lead, e.trail = p.phrase(before), p.phrase(after)
	if e.bare {
		e.words = e.lead.senses &^ (disownWord | refuseWord)
	}
}

// refuses reports whether a link says no, which makes its neighbour the other answer rather than a menu entry.
func (p *page) refuses(link span) bool {
	return readPhrase(head(p.text[link.start:link.end], sentenceReach)).senses.has(refuseWord | disownWord)
}

func (p *page) breaksParagraph(a, b span) bool {
	return strings.Count(p.text[max(a.start, a.end-1):max(a.end, b.start)], "\n") > 1
}

func isAddress(label string) bool {
	return strings.Contains(label, "://") || !strings.Contains(label, " ") && strings.Contains(strings.Trim(label, "."), ".")
}

// adjoin reports whether two links share a line with no words between them.
func (p *page) adjoin(a, b span) bool {
	const widestSeparator = 8
	if a.start == a.end || b.start == b.end || b.start < a.end || b.start-a.end > widestSeparator {
		return false
	}
	return !strings.ContainsFunc(p.text[a.end:b.start], func(r rune) bool { return r == '\n' || isWordRune(r) })
}
