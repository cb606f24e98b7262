package extract

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

// linkEvidence is a link with the words in and around it.
type linkEvidence struct {
	page.Link
	target  target
	words   wordClass // of its label or, for a bare URL, of what leads up to it
	isBare  bool      // it shows a URL, not words
	isAlone bool      // on its line or in its cell

	// These are set by readContext.
	before, after phrase    // the rest of its sentence
	earlier       wordClass // of the sentence before those, in the same paragraph
	isInBrackets  bool      // it shows a URL in round brackets
	isInMenu      bool      // another link is right beside it
}

// readLink reads the link itself, which is often enough to rule it out.
func readLink(d *document, link page.Link) linkEvidence {
	e := linkEvidence{
		Link:    link,
		target:  readTarget(link.URL),
		isBare:  d.IsPlainText || looksLikeURL(link.Label),
		isAlone: d.isAlone(link.Span),
	}
	if !e.isBare {
		e.words = classesOf(link.Label)
	}
	return e
}

func looksLikeURL(label string) bool {
	isDottedName := !strings.Contains(label, " ") && strings.Contains(strings.Trim(label, "."), ".")
	return isDottedName || strings.Contains(label, "://")
}

// readContext reads the words that lead up to the link, and those that follow in its sentence.
func (e *linkEvidence) readContext(d *document) {
	sentence := d.sentenceAround(e.Span)
	before := span(sentence.Start, e.Start)
	after := span(e.End, sentence.End)
	if e.isAlone {
		before = d.sentenceBefore(sentence)
	}
	earlier := d.sentenceBefore(before)
	if d.inSameParagraph(earlier, before) {
		if chars.EndsWithAny(d.Slice(earlier), "?？؟") {
			before.Start = earlier.Start // A question such as "Not you?" belongs with its answer.
		} else {
			e.earlier = d.phrase(earlier).classes
		}
	}

	// The words before an earlier link are that link's, and so are those before a later one.
	previous, hasPrevious := d.LinkBefore(e.Start)
	if hasPrevious && previous.End > earlier.Start {
		e.earlier = 0
	}
	if hasPrevious && previous.End > before.Start {
		before.Start = min(previous.End, before.End)
		e.isInMenu = areAdjacent(d, previous, e.Span) && !saysNo(d.Slice(previous))
	}
	next, hasNext := d.LinkAfter(e.End)
	if hasNext && next.Start < after.End {
		after.End = after.Start
		e.isInMenu = e.isInMenu || areAdjacent(d, e.Span, next) && !saysNo(d.Slice(next))
	}

	rest := strings.TrimLeft(chars.Head(d.Text[e.End:], maxMarginBytes), " >")
	e.isInBrackets = e.isBare && chars.StartsWithAny(rest, ")）")

	e.before = d.phrase(before)
	e.after = d.phrase(after)
	if e.isBare {
		e.words = e.before.classes &^ (notMeWord | refuseWord)
	}
}

// saysNo reports whether a link's words decline, which makes its neighbour the other answer and not a menu entry.
func saysNo(label string) bool { return classesOf(label).has(refuseWord | notMeWord) }

// areAdjacent reports whether two links share a line with no words between them.
func areAdjacent(d *document, a, b page.Span) bool {
	const maxSeparatorBytes = 8
	if a.Start == a.End || b.Start == b.End || b.Start < a.End || b.Start-a.End > maxSeparatorBytes {
		return false
	}
	separator := d.Text[a.End:b.Start]
	return !strings.Contains(separator, "\n") && !strings.ContainsFunc(separator, chars.IsLetterOrDigit)
}

// sentenceClasses returns the classes of the link's sentence. An image's sentence is the one before it.
func (e *linkEvidence) sentenceClasses() wordClass {
	classes := e.before.classes | e.after.classes
	if e.IsImage {
		classes |= e.earlier
	}
	return classes
}
