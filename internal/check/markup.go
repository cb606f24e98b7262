package check

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/check/support"
)

// markup is what the HTML's source has and a reader's view of it lacks: raw URLs, lines, and words that are not shown.
type markup struct {
	anchors  []*anchor
	images   []image
	textRuns []textRun // all text, with hidden preview text, titles and alt text
	samples  []string  // the content of each code element and the like
	hasBase  bool
	usage    support.Usage
}

type anchor struct {
	href    string
	hasHref bool
	label   string
	line    int
}

type image struct {
	src      string
	line     int
	needsAlt bool
	anchor   *anchor // the link that it is in, if any
}

type textRun struct {
	text       string
	line       int
	isInSample bool
}

// lineOf returns the source line of a match in the visible text, or 0. Where tags split the match, it looks for its
// start or the word before it.
func (source *markup) lineOf(m match) int {
	for _, piece := range []string{m.text, m.text[:2], lastWord(m.before)} {
		if piece == "" {
			continue
		}
		if line := source.lineWith(piece, m.line()); line > 0 {
			return line
		}
	}
	return 0
}

// lineWith returns the first line that has the piece, preferring text that is part of the shown line.
func (source *markup) lineWith(piece, shown string) int {
	firstLine := 0
	for _, run := range source.textRuns {
		before, _, found := strings.Cut(run.text, piece)
		if !found {
			continue
		}
		line := run.line + strings.Count(before, "\n")
		text := chars.OneLine(run.text)
		if strings.Contains(shown, text) || strings.Contains(text, shown) {
			return line
		}
		if firstLine == 0 {
			firstLine = line
		}
	}
	return firstLine
}
