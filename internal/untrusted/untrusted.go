// Package untrusted serves a mail's content over HTTP so that it can run no script and make no request.
package untrusted

import (
	"io"
	"mime"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Policy is the content security policy for all mail content. The sandbox puts the content in its own origin.
const Policy = "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; " +
	"style-src 'unsafe-inline' data:; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

// Headers marks the response as content of the given type that came from a mail.
func Headers(w http.ResponseWriter, contentType string) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Security-Policy", Policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-DNS-Prefetch-Control", "off")
	header.Set("Referrer-Policy", "no-referrer")
}

// Text serves plain text.
func Text(w http.ResponseWriter, text string) {
	Headers(w, "text/plain; charset=utf-8")
	sendText(w, text)
}

// HTML serves a mail's HTML body: as it is to a program, and disarmed to a browser.
func HTML(w http.ResponseWriter, r *http.Request, html string) {
	Headers(w, "text/html; charset=utf-8")
	sendText(w, DisarmForBrowser(r, html))
}

// DisarmForBrowser disarms a page if the request is a browser's.
func DisarmForBrowser(r *http.Request, html string) string {
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		return Disarm(html)
	}
	return html
}

var connectingTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:link|meta|base|i?frame|object|embed)[\s/>]`)
})

// Disarm turns into <wbr> the tags for which a browser may open a connection despite the policy, such as
// <link rel=preconnect>. It works on the text, so it does not depend on how the browser parses the page.
func Disarm(html string) string {
	// Unlike ReplaceAllString, this makes one copy of a large page, and none of a page without such a tag.
	var out strings.Builder
	rest := html
	for tag := connectingTag().FindStringIndex(rest); tag != nil; tag = connectingTag().FindStringIndex(rest) {
		if out.Len() == 0 {
			out.Grow(len(html) + len(html)/16)
		}
		nameStart := tag[0] + len("<")
		out.WriteString(rest[:nameStart])
		out.WriteString("wbr ")
		rest = rest[nameStart:]
	}
	if out.Len() == 0 {
		return html
	}
	out.WriteString(rest)
	return out.String()
}

// File serves one part of a mail under its own type and name. Only a raster image is shown rather than downloaded.
func File(w http.ResponseWriter, contentType, filename string, content []byte) {
	contentType = mime.FormatMediaType(contentType, nil) // empty if the type is malformed
	if !strings.Contains(contentType, "/") {
		contentType = "application/octet-stream"
	}
	Headers(w, contentType)
	disposition := "attachment"
	if IsRaster(contentType) && IsRaster(http.DetectContentType(content)) {
		disposition = "inline"
	}
	w.Header().Set("Content-Disposition", Disposition(disposition, filename))
	send(w, content)
}

// Inline serves a raster image or a PDF for the browser to show. The caller has checked that the content is of that
// type. Browsers show a PDF in a viewer that has an origin of its own.
func Inline(w http.ResponseWriter, contentType, filename string, content []byte) {
	Headers(w, contentType)
	w.Header().Set("Content-Disposition", Disposition("inline", filename))
	send(w, content)
}

// IsRaster reports whether a media type is an image that cannot hold script.
func IsRaster(contentType string) bool {
	switch contentType {
	case "image/png", "image/jpeg", "image/jpg", "image/gif", "image/webp", "image/bmp":
		return true
	}
	return false
}

// Disposition returns a Content-Disposition value whose file name cannot be a path or a hidden file.
func Disposition(kind, filename string) string {
	filename = strings.Map(safeFilenameRune, filename)
	filename = strings.TrimLeft(filename, "._")
	if filename == "" {
		return kind
	}
	return mime.FormatMediaType(kind, map[string]string{"filename": filename})
}

func safeFilenameRune(r rune) rune {
	if r == '/' || r == '\\' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
		return '_'
	}
	return r
}

func send(w http.ResponseWriter, content []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = w.Write(content) // fails only when the client has disconnected
}

func sendText(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	_, _ = io.WriteString(w, text) // fails only when the client has disconnected
}
