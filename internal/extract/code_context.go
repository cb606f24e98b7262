package extract

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

// codeContext is a candidate with the words around it.
type codeContext struct {
	candidate
	before, after  phrase // the rest of its sentence
	startsSentence bool   // so before is the previous sentence or the column's heading
	isField        bool   // before ends in a colon, or is a table cell
	isAlone        bool   // on its line or in its cell
	isEmphasized   bool
}

func readCodeContext(d *document, c candidate, sentence page.Span) codeContext {
	context := codeContext{candidate: c, isAlone: d.isAlone(c.Span), isEmphasized: d.isEmphasized(c.Span)}
	before := span(sentence.Start, c.Start)
	// A crossed-out code may stand between the label and its replacement, with one space after it.
	if replaced, ok := d.Struck.At(c.Start - 2); ok {
		before.End = max(before.Start, replaced.Start)
	}
	if strings.HasSuffix(d.Slice(before), "=") {
		before.End-- // With it, the label of "OTP=1234" would be read as part of a URL.
		context.isField = true
	}
	context.startsSentence = !strings.ContainsFunc(d.Slice(before), chars.IsLetterOrDigit)
	if context.startsSentence {
		before, context.isField = findLabelSpan(d, context, sentence)
	}
	context.before = d.phraseWithoutAside(before)
	context.after = d.phrase(span(c.End, sentence.End))
	if context.before.endsInColon() {
		context.isField = true
	}
	isSetApart := context.isAlone || context.isField || context.isEmphasized
	if context.startsSentence && !isSetApart && !context.before.endsWith(isWord) {
		context.before = phrase{} // The sentence before is about something else.
	}
	return context
}

// phraseWithoutAside leaves out the brackets of "Your code (ref. 1234) is", which part a label from its value.
func (d *document) phraseWithoutAside(s page.Span) phrase {
	lead, rest, _ := strings.Cut(d.Slice(s), "(")
	aside, rest, isClosed := strings.Cut(rest, ")")
	if !isClosed || !classesOf(lead).has(secretName) || classesOf(aside).has(secretName|onceWord) {
		return d.phrase(s)
	}
	return readPhrase(lead + " " + rest)
}

// findLabelSpan returns what may label a candidate that starts its sentence: the sentence or cell before it, or its
// column's heading.
func findLabelSpan(d *document, c codeContext, sentence page.Span) (s page.Span, isCell bool) {
	previous := d.sentenceBefore(sentence)
	isCell = strings.HasSuffix(d.Text[:previous.End], "\t")
	heading, hasHeading := d.columnHeading(c.Span)
	if !hasHeading || !c.isAlone {
		return previous, isCell
	}
	if isCell && d.phrase(previous).endsWith(otherWord) {
		return previous, true // The row's own name wins.
	}
	return heading, true
}

// sentenceClasses returns the classes of the words before and after the candidate.
func (c codeContext) sentenceClasses() wordClass { return c.before.classes | c.after.classes }

// isNew reports whether the candidate's label calls it the new code.
func (c codeContext) isNew() bool {
	l, at := c.before.lastLabel()
	return l > noLabel && c.before.distance(at, newWord) <= 2 && !c.before.after(at).has(numberMark)
}

// isExample reports whether the candidate is the first number after words such as "for example".
func (c codeContext) isExample() bool {
	at := c.before.last(sampleWord)
	return at >= 0 && !c.before.after(at).has(numberMark)
}

// ownLabel returns the label in the candidate's own sentence, and whether the sentence introduces the candidate as
// its point: "code: X", "code is X", "enter X", "X is your code".
func (c codeContext) ownLabel() (own label, isIntroduced bool) {
	isPresented := c.isField || c.before.endsWith(isWord|enterWord)
	own, isIntroduced = c.labelBefore(isPresented)
	if isIntroduced {
		return own, true
	}
	if l, at := c.after.firstLabel(); at >= 0 && !c.after.before(at).has(numberMark+clauseMark+colonMark) {
		words := c.after.before(at).words()
		if l == otherLabel && words <= 4 {
			return noLabel, false
		}
		if l > noLabel && words <= 8 && !c.after.hasValue(at) {
			looksLikeCode := c.shape != yearLike && !c.shape.isLettersOnly()
			leadsToLabel := c.after.startsWith(isWord) || looksLikeCode && (c.startsSentence || words == 0)
			return l, isPresented || leadsToLabel
		}
	}
	if c.after.startsWithBracketedLabel() {
		return strongLabel, true
	}
	return own, isPresented || c.shape.isUsualNumber() && c.isBesideEnterWord()
}

// labelBefore is ownLabel for the words before the candidate.
func (c codeContext) labelBefore(isPresented bool) (own label, isIntroduced bool) {
	own, at := c.before.lastLabel()
	if own <= noLabel {
		return noLabel, false
	}
	between := c.before.after(at)
	words := between.words()
	isIntroduced = isPresented || words == 0 || words <= 2 && c.after.startsWith(isWord)
	if !isIntroduced && !c.startsSentence && !between.has(numberMark) {
		// Many languages need no "is", and in others it is too common a word to list.
		endsSentence := words <= 3 && c.after.words() == 0
		isIntroduced = c.shape.isUsualNumber() && endsSentence || c.shape == randomMix && (endsSentence || words <= 2)
	}

	replacesOldCode := isPresented && c.before.has(oldWord|expiredWord) // "the old code was 1234, the new one is X"
	valueCameEarlier := between.has(colonMark) && !c.isField || c.before.hasValue(at) && !replacesOldCode
	valueComesLater := !isIntroduced && c.after.endsInColon()
	if valueCameEarlier || valueComesLater {
		return noLabel, false
	}
	return own, isIntroduced
}

func (c codeContext) isBesideEnterWord() bool {
	if at := c.after.first(enterWord); at >= 0 && c.after.before(at).words() <= 1 {
		return true
	}
	at := c.before.last(enterWord)
	return at >= 0 && c.before.after(at).words() <= 2
}
