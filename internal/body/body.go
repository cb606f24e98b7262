// Package body is a parsed mail with all that is derived from it: its readable text, codes, links and preview.
package body

import (
	"strings"
	"sync"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/message"
)

// Body works out each answer when it is first asked for, and keeps it. It is safe for concurrent use, so that all who
// want a mail at one time share the work.
type Body struct {
	Raw    []byte
	Parsed *message.Parsed

	mu        sync.Mutex
	extractor *extract.Mail
}

// Parse reads a whole mail. raw must not change while the Body is in use.
func Parse(raw []byte) *Body {
	parsed := message.Parse(raw)
	return &Body{Raw: raw, Parsed: parsed, extractor: extract.New(parsed.Subject, parsed.Text, parsed.HTML)}
}

// Text returns the text body or, if that is blank, readable text made from the HTML.
func (b *Body) Text() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.extractor.Text()
}

// Visible returns the words that the HTML shows.
func (b *Body) Visible() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.extractor.Visible()
}

// Snippet returns the first words, on one line.
func (b *Body) Snippet() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.extractor.Snippet()
}

// Code returns the best code that fits the hint, or "". Like Codes and Link it returns a copy, so that keeping the
// answer does not keep the whole body in memory.
func (b *Body) Code(hint extract.CodeHint) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Clone(b.extractor.Code(hint))
}

// Codes returns all likely codes, best first.
func (b *Body) Codes() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	codes := []string{}
	for _, code := range b.extractor.Codes() {
		codes = append(codes, strings.Clone(code))
	}
	return codes
}

// Link returns the best link that fits the hint, or "".
func (b *Body) Link(hint extract.LinkHint) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Clone(b.extractor.Link(hint))
}

// Links returns all links.
func (b *Body) Links() []extract.Link {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.extractor.Links()
}

// Filenames returns the names of the attachments that have one.
func (b *Body) Filenames() []string {
	var names []string
	for _, part := range b.Parsed.Attachments {
		if part.Filename != "" {
			names = append(names, part.Filename)
		}
	}
	return names
}

// Preview returns what a list shows of the body.
func (b *Body) Preview() *message.Preview {
	preview := &message.Preview{
		Snippet: b.Snippet(),
		Code:    b.Code(extract.CodeHint{}),
		Link:    b.Link(extract.LinkHint{}),
	}
	for _, part := range b.Parsed.Attachments {
		if part.Inline && part.ContentID != "" {
			preview.Inline++
		} else {
			preview.Attachments++
		}
	}
	return preview
}
