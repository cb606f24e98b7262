package extract

import (
	"unicode"
	"unicode/utf8"
)

// pageWriter lays out text as a browser does: white space collapses, and shows only between words.
type pageWriter struct {
	page    page
	out     []byte
	pending gap
}

func (w *pageWriter) separate(g gap) { w.pending = max(w.pending, g) }

func (w *pageWriter) lineBreak() {
	w.pending = min(max(w.pending+1, lineGap), paragraphGap)
}

func (w *pageWriter) write(text []byte, s style) {
	start := -1
	for len(text) > 0 {
		n := 0
		for n < len(text) && ' ' < text[n] && text[n] < utf8.RuneSelf {
			n++
		}
		if n == 0 {
			var r rune
			if r, n = utf8.DecodeRune(text); !w.shows(r, s) {
				text = text[n:]
				continue
			}
		}
		if len(w.out) > 0 {
			w.out = append(w.out, gapText[w.pending]...)
		}
		if start < 0 {
			start = len(w.out)
		}
		w.out, w.pending, text = append(w.out, text[:n]...), noGap, text[n:]
	}
	if start >= 0 && s.has(stressed) {
		w.page.stressed = extend(w.page.stressed, span{start, len(w.out)})
	}
	if start >= 0 && s.has(struck) {
		w.page.struck = extend(w.page.struck, span{start, len(w.out)})
	}
}

// shows reports whether r is written out, and notes the gap that white space leaves instead.
func (w *pageWriter) shows(r rune, s style) bool {
	switch {
	case r == '\n' && s.has(preformatted):
		w.lineBreak()
	case unicode.IsSpace(r) || r == '\u2800':
		w.separate(spaceGap)
	case r == '\u200c' || r == '\u200d':
		// Joiners are part of Persian and Indic words and of emoji. Elsewhere they are padding.
		return w.pending == noGap && len(w.out) > 0 && w.out[len(w.out)-1] >= utf8.RuneSelf
	default:
		return r >= ' ' && !isInvisible(r)
	}
	return false
}

// extend adds s to the spans, as part of the last one if they touch.
func extend(spans []span, s span) []span {
	if n := len(spans); n > 0 && spans[n-1].end == s.start {
		spans[n-1].end = s.end
		return spans
	}
	return append(spans, s)
}
