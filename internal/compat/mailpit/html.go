package mailpit

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tokensOf yields each token of a page, with its source.
func tokensOf(page string) iter.Seq2[html.Token, string] {
	return func(yield func(html.Token, string) bool) {
		tokens := html.NewTokenizer(strings.NewReader(page))
		offset := 0
		for tokens.Next() != html.ErrorToken {
			source := page[offset : offset+len(tokens.Raw())]
			offset += len(source)
			if !yield(tokens.Token(), source) {
				return
			}
		}
	}
}

func isStartTag(token html.Token) bool {
	return token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
}

func countElements(page string) int {
	count := 0
	for token := range tokensOf(page) {
		if isStartTag(token) {
			count++
		}
	}
	return count
}

// withLinksInNewTab makes each link open outside the frame that shows the page.
func withLinksInNewTab(page string) string {
	var out strings.Builder
	for token, source := range tokensOf(page) {
		if isStartTag(token) && token.DataAtom == atom.A {
			token.Attr = slices.DeleteFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "target" || a.Key == "rel" })
			token.Attr = append(token.Attr,
				html.Attribute{Key: "target", Val: "_blank"},
				html.Attribute{Key: "rel", Val: "noreferrer noopener"})
			source = token.String()
		}
		out.WriteString(source)
	}
	return out.String()
}

var (
	unsearchedElements = []atom.Atom{atom.Script, atom.Style, atom.Title, atom.Noscript}
	blockElements      = []atom.Atom{
		atom.Div, atom.P, atom.Td, atom.Th, atom.Li, atom.Dt, atom.Table, atom.Blockquote, atom.Pre,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Footer,
	}
)

// searchedHTML returns what Mailpit searches of a page: all its text, hidden or not, and each web link after its words.
func searchedHTML(page string) string {
	var out strings.Builder
	var link string        // of the open <a>
	var previous atom.Atom // the element that the token before this one opened
	for token := range tokensOf(page) {
		switch {
		case token.Type == html.TextToken && !slices.Contains(unsearchedElements, previous):
			out.WriteString(strings.Map(printableOrSpace, token.Data))
		case token.DataAtom == atom.A:
			if link != "" {
				out.WriteString(" " + link + " ")
			}
			link = webLinkOf(token)
		case token.DataAtom == atom.Br, token.DataAtom == atom.Img:
			out.WriteByte(' ')
		case token.Type == html.EndTagToken && slices.Contains(blockElements, token.DataAtom):
			out.WriteByte(' ')
		}
		previous = 0
		if isStartTag(token) {
			previous = token.DataAtom
		}
	}
	return strings.TrimSpace(out.String() + " " + link)
}

func printableOrSpace(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}

func webLinkOf(token html.Token) string {
	for _, a := range token.Attr {
		if a.Key == "href" && strings.HasPrefix(strings.ToLower(a.Val), "http") {
			return a.Val
		}
	}
	return ""
}
