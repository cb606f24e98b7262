package page

import (
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/catcher-mail/catcher/internal/chars"
)

// maxTokenBytes bounds the tokenizer's buffer, which holds a whole tag or text.
const maxTokenBytes = 1 << 20

func newTokenizer(source io.Reader) *html.Tokenizer {
	tokens := html.NewTokenizer(source)
	tokens.SetMaxBuf(maxTokenBytes)
	return tokens
}

// resumeTokenizer reads source as the rest of an open element. The tokenizer is given the start tag again, since that
// is how it learns that the text of a style or script element has no tags.
func resumeTokenizer(source string, open atom.Atom) *html.Tokenizer {
	if open == 0 || open == atom.Noscript {
		return newTokenizer(strings.NewReader(source))
	}
	startTag := strings.NewReader("<" + open.String() + ">")
	tokens := newTokenizer(io.MultiReader(startTag, strings.NewReader(source)))
	tokens.Next()
	return tokens
}

// readLargeToken handles a token at the start of source that is too large for the tokenizer, and returns how many
// bytes it took. Text is read piece by piece. A tag or comment is skipped: at this size it is an embedded picture.
func (r *htmlReader) readLargeToken(source string, kind html.TokenType) int {
	if kind == html.TextToken {
		return r.readLargeText(source)
	}
	end := ">"
	if strings.HasPrefix(source, "<!--") {
		end = "-->"
	}
	searchFrom := maxTokenBytes - len(end)
	i := strings.Index(source[searchFrom:], end)
	if i < 0 {
		return len(source)
	}
	return searchFrom + i + len(end)
}

// readLargeText reads pieces of text for as long as the next one has no tag.
func (r *htmlReader) readLargeText(source string) int {
	var buffer []byte
	done := 0
	for {
		piece := firstPiece(source[done:])
		if e := r.current(); r.showsText(e) {
			buffer = append(buffer[:0], html.UnescapeString(piece)...)
			r.reserve(len(buffer), len(source)-done)
			r.write(buffer, e.style)
		}
		done += len(piece)
		if len(source)-done < maxTokenBytes || strings.Contains(source[done:done+maxTokenBytes], "<") {
			return done
		}
	}
}

// firstPiece returns the start of a large text, without cutting a character, an entity or the tag after it.
func firstPiece(text string) string {
	const maxEntityBytes = 40
	piece := chars.Head(text, maxTokenBytes)
	tailStart := len(piece) - maxEntityBytes
	if i := strings.IndexAny(piece[tailStart:], "&<"); i >= 0 {
		return piece[:tailStart+i]
	}
	return piece
}
