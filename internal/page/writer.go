package page

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
)

const (
	blankBraille       = '\u2800' // Mail pads its preview text with these.
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
)

// pageWriter lays out text as a browser does: white space collapses, and shows only between words.
type pageWriter struct {
	page       Page
	out        strings.Builder
	pendingGap gap // written before the next word, if one comes
}

// reserve makes room for all the remaining source once the text is large, so that it is not copied again and again.
func (w *pageWriter) reserve(next, remaining int) {
	const largeText = 4 << 20
	if w.out.Len() >= largeText && w.out.Len()+next > w.out.Cap() {
		w.out.Grow(remaining)
	}
}

func (w *pageWriter) separate(g gap) { w.pendingGap = max(w.pendingGap, g) }

// lineBreak ends the line. A second one ends the paragraph.
func (w *pageWriter) lineBreak() {
	if w.pendingGap >= lineGap {
		w.pendingGap = paragraphGap
	} else {
		w.pendingGap = lineGap
	}
}

func (w *pageWriter) write(text []byte, s style) {
	start := -1
	for len(text) > 0 {
		size := printableASCIIPrefix(text)
		isShown := size > 0
		if !isShown {
			var r rune
			r, size = utf8.DecodeRune(text)
			isShown = !w.collapseSpace(r, s) && w.shows(r)
		}
		if isShown {
			w.flushGap()
			if start < 0 {
				start = w.out.Len()
			}
			w.out.Write(text[:size])
		}
		text = text[size:]
	}
	if start < 0 {
		return
	}
	written := Span{start, w.out.Len()}
	if s.has(emphasized) {
		w.page.Emphasized.add(written)
	}
	if s.has(struck) {
		w.page.Struck.add(written)
	}
}

// markLoneWord records the text that was just written, if it is one word.
func (w *pageWriter) markLoneWord(text []byte) {
	word := bytes.TrimSpace(text)
	if len(word) > 0 && printableASCIIPrefix(word) == len(word) && bytes.IndexByte(word, ' ') < 0 {
		w.page.LoneWords.add(Span{w.out.Len() - len(word), w.out.Len()})
	}
}

// printableASCIIPrefix measures the words, with single spaces between them, that can be written as they are.
func printableASCIIPrefix(text []byte) int {
	n := 0
	for n < len(text) {
		isInnerSpace := text[n] == ' ' && n > 0 && n+1 < len(text) && isPrintableASCII(text[n+1])
		if !isPrintableASCII(text[n]) && !isInnerSpace {
			break
		}
		n++
	}
	return n
}

func isPrintableASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

func (w *pageWriter) flushGap() {
	if w.out.Len() > 0 {
		w.out.WriteString(gapText[w.pendingGap])
	}
	w.pendingGap = noGap
}

// collapseSpace turns white space into a pending gap, and reports whether r was white space.
func (w *pageWriter) collapseSpace(r rune, s style) bool {
	switch {
	case r == '\n' && s.has(preformatted):
		w.lineBreak()
	case unicode.IsSpace(r) || r == blankBraille:
		w.separate(spaceGap)
	default:
		return false
	}
	return true
}

func (w *pageWriter) shows(r rune) bool {
	if r == zeroWidthNonJoiner || r == zeroWidthJoiner {
		// Joiners are part of Persian and Indic words and of emoji. Elsewhere they are padding.
		return w.pendingGap == noGap && w.out.Len() > 0 && w.out.String()[w.out.Len()-1] >= utf8.RuneSelf
	}
	return r >= ' ' && !chars.IsInvisible(r)
}
