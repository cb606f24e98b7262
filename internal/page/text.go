package page

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/weburl"
)

const maxLabelLength = 200

// FromText reads a plain-text body.
func FromText(text string) *Page {
	p := &Page{Text: text, IsPlainText: true}
	previousEnd := 0
	for match := range weburl.All(text) {
		label := labelBefore(text[previousEnd:match.Start])
		link := Link{Span: Span{match.Start, match.End}, URL: match.URL, Label: label}
		p.Links = AppendBounded(p.Links, link, maxKept)
		previousEnd = match.End
	}
	return p
}

// labelBefore returns the last sentence of the text that leads up to a URL.
func labelBefore(text string) string {
	text = strings.TrimRightFunc(chars.Tail(text, maxLabelLength), isLabelEdge)
	for _, stop := range [...]string{"\n", ". ", "! ", "。", "["} {
		if i := strings.LastIndex(text, stop); i >= 0 {
			text = text[i+len(stop):]
		}
	}
	return chars.OneLine(strings.TrimLeftFunc(text, isLabelEdge))
}

func isLabelEdge(r rune) bool {
	return unicode.IsSpace(r) || chars.IsDecoration(r) || strings.ContainsRune(":：<()[]（）「.,。，\"'", r)
}
