// Package cid resolves the URLs with which a mail's HTML refers to the mail's own parts: cid: URLs (RFC 2392), and
// those in a part's Content-Location (RFC 2557).
package cid

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// urlPattern matches a cid: URL in an attribute or in CSS.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bcid:[^\s"'<>()]+`)
})

// Index finds a mail's parts by URL. Of two parts with the same ID or location, the first wins.
type Index struct {
	exact     map[string]*message.Part
	lowercase map[string]*message.Part
	locations map[string]*message.Part // by Content-Location, resolved against base
	base      *url.URL                 // the HTML's own Content-Location, or nil
}

// NewIndex indexes all parts of a mail.
func NewIndex(mail *message.Parsed) Index {
	index := Index{
		exact:     map[string]*message.Part{},
		lowercase: map[string]*message.Part{},
		locations: map[string]*message.Part{},
		base:      weburl.ParseBase(htmlLocation(mail)),
	}
	for part := range mail.Root.All() {
		if part.ContentID != "" {
			lowercase := strings.ToLower(part.ContentID)
			index.exact[part.ContentID] = cmp.Or(index.exact[part.ContentID], part)
			index.lowercase[lowercase] = cmp.Or(index.lowercase[lowercase], part)
		}
		if location := contentLocation(part); location != "" {
			location = index.resolve(location)
			index.locations[location] = cmp.Or(index.locations[location], part)
		}
	}
	return index
}

// resolve returns a relative URL as it is where there is no base.
func (index Index) resolve(link string) string { return cmp.Or(weburl.Resolve(index.base, link), link) }

func htmlLocation(mail *message.Parsed) string {
	for part := range mail.Root.All() {
		if part.ContentType == "text/html" {
			return contentLocation(part)
		}
	}
	return ""
}

func contentLocation(part *message.Part) string {
	return message.Head{Headers: part.Headers}.Get("Content-Location")
}

// IsURL reports whether link is a cid: URL.
func IsURL(link string) bool { return weburl.Scheme(link) == "cid" }

// Part returns the part that link refers to, or nil.
// RFC 2392 asks for percent-encoding and the same case, but senders do not always keep to either.
func (index Index) Part(link string) *message.Part {
	if !IsURL(link) {
		return index.locations[index.resolve(link)]
	}
	_, id, _ := strings.Cut(link, ":")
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
