package page

import (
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
	out        []byte
	pendingGap gap // written before the next word, if one comes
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
				start = len(w.out)
			}
			w.out = append(w.out, text[:size]...)
		}
		text = text[size:]
	}
	if start < 0 {
		return
	}
	written := Span{start, len(w.out)}
	if s.has(emphasized) {
		w.page.Emphasized.add(written)
	}
	if s.has(struck) {
		w.page.Struck.add(written)
	}
}

func printableASCIIPrefix(text []byte) int {
	n := 0
	for n < len(text) && ' ' < text[n] && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

func (w *pageWriter) flushGap() {
	if len(w.out) > 0 {
		w.out = append(w.out, gapText[w.pendingGap]...)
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
		return w.pendingGap == noGap && len(w.out) > 0 && w.out[len(w.out)-1] >= utf8.RuneSelf
	}
	return r >= ' ' && !chars.IsInvisible(r)
}
