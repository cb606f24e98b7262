// Package cid resolves the cid: URLs (RFC 2392) with which a mail's HTML refers to the mail's own parts.
package cid

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/catcher-mail/catcher/internal/message"
)

// urlPattern matches a cid: URL in an attribute or in CSS.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bcid:[^\s"'<>()]+`)
})

// Index finds a mail's parts by Content-ID. Of two parts with the same ID, the first wins.
type Index struct {
	exact     map[string]*message.Part
	lowercase map[string]*message.Part
}

// NewIndex indexes all parts of a mail.
func NewIndex(mail *message.Parsed) Index {
	index := Index{exact: map[string]*message.Part{}, lowercase: map[string]*message.Part{}}
	for part := range mail.Root.All() {
		if part.ContentID == "" {
			continue
		}
		lowercase := strings.ToLower(part.ContentID)
		index.exact[part.ContentID] = cmp.Or(index.exact[part.ContentID], part)
		index.lowercase[lowercase] = cmp.Or(index.lowercase[lowercase], part)
	}
	return index
}

// Part returns the part that link refers to. It returns nil if link is not a cid: URL, or if there is no such part.
// The RFC asks for percent-encoding and the same case, but senders do not always keep to either.
func (index Index) Part(link string) *message.Part {
	scheme, id, _ := strings.Cut(link, ":")
	if !strings.EqualFold(scheme, "cid") {
		return nil
	}
	unescaped, _ := url.PathUnescape(id) // empty on error, which matches no part
	return cmp.Or(
		index.exact[id],
		index.exact[unescaped],
		index.lowercase[strings.ToLower(id)],
		index.lowercase[strings.ToLower(unescaped)],
	)
}

// ReplaceAll replaces each cid: URL in HTML or CSS with what replace returns for it.
func ReplaceAll(text string, replace func(link string) string) string {
	if !strings.Contains(strings.ToLower(text), "cid:") {
		return text // much faster than the pattern, and most text has none
	}
	return urlPattern().ReplaceAllStringFunc(text, replace)
}
