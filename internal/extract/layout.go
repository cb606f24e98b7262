package extract

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

// maxMarginBytes bounds the search for a word beside a span.
const maxMarginBytes = 100

// isAlone reports whether s has its line or table cell to itself, except for punctuation.
func (d *document) isAlone(s page.Span) bool {
	return d.startsLine(s.Start) && d.endsLine(s.End)
}

func (d *document) startsLine(offset int) bool {
	before := strings.TrimRightFunc(chars.Tail(d.Text[:offset], maxMarginBytes), isMargin)
	return !chars.IsLetterOrDigit(chars.Last(before))
}

func (d *document) endsLine(offset int) bool {
	after := strings.TrimLeftFunc(chars.Head(d.Text[offset:], maxMarginBytes), isMargin)
	return !chars.IsLetterOrDigit(chars.First(after))
}

func isMargin(r rune) bool { return r != '\n' && r != '\t' && !chars.IsLetterOrDigit(r) }

// isEmphasized reports whether s stands out from the words around it, by its style or by quotes.
func (d *document) isEmphasized(s page.Span) bool {
	const maxQuoteBytes = 4
	if emphasis, ok := d.Emphasized.At(s.Start); ok {
		coversOnlyIt := emphasis.Start >= s.Start-maxQuoteBytes && emphasis.End <= s.End+maxQuoteBytes
		return coversOnlyIt || d.isAlone(s)
	}
	return chars.EndsWithAny(d.Text[:s.Start], "*`\"“«„[【「") && chars.StartsWithAny(d.Text[s.End:], "*`\"”»“]】」")
}

// inSameParagraph reports whether no blank line lies between sentence a and the later sentence b.
func (d *document) inSameParagraph(a, b page.Span) bool {
	between := d.Text[max(a.Start, a.End-1):max(a.End, b.Start)]
	return strings.Count(between, "\n") <= 1
}

// columnHeading returns the cell above s, if s is in the first row under a table's headings.
func (d *document) columnHeading(s page.Span) (page.Span, bool) {
	before := chars.Tail(d.Text[:s.Start], maxSentenceBytes)
	rowStart := strings.LastIndexByte(before, '\n')
	if rowStart < 0 {
		return page.Span{}, false
	}
	restOfRow, _, _ := strings.Cut(chars.Head(d.Text[s.End:], maxSentenceBytes), "\n")
	column := strings.Count(before[rowStart:], "\t")
	columns := column + strings.Count(restOfRow, "\t") + 1

	headingsStart := strings.LastIndexByte(before[:rowStart], '\n') + 1
	headings := before[headingsStart:rowStart]
	if columns < 2 || strings.Count(headings, "\t")+1 != columns || strings.ContainsAny(headings, "0123456789:@") {
		return page.Span{}, false
	}
	cells := strings.Split(headings, "\t")
	start := s.Start - len(before) + headingsStart
	for _, cell := range cells[:column] {
		start += len(cell) + len("\t")
	}
	return span(start, start+len(cells[column])), true
}
