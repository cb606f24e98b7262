// Package attachment says how a part of a mail can be shown, and what to call it when it is saved.
package attachment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

// Kind is a way to show a part.
type Kind int

// The kinds of part.
const (
	Other Kind = iota // it can only be downloaded
	Mail
	Image
	PDF
	Text
)

// Detect goes by a part's bytes, since many libraries send every file as application/octet-stream.
// For an Image or a PDF, mediaType is the type of those bytes.
func Detect(part *message.Part) (kind Kind, mediaType string) {
	if IsMail(part) {
		return Mail, ""
	}
	// A type's parent is the format that it is written in: CSV is text, and an animated PNG is a PNG.
	for format := mimetype.Detect(part.Bytes()); format != nil; format = format.Parent() {
		switch {
		case format.Is("text/plain"):
			return Text, ""
		case format.Is("application/pdf"):
			return PDF, format.String()
		case untrusted.IsRaster(format.String()):
			return Image, format.String()
		}
	}
	if strings.HasPrefix(part.ContentType, "text/") { // such as UTF-16 without a byte order mark
		return Text, ""
	}
	return Other, ""
}

// IsMail reports whether a part is an attached mail.
func IsMail(part *message.Part) bool {
	isDeclared := slices.Contains([]string{"message/rfc822", "message/global"}, part.ContentType)
	return isDeclared || strings.HasSuffix(strings.ToLower(part.Filename), ".eml")
}

// Filename returns the name that the sender gave a part or, without one, a name such as part-1.2.png.
func Filename(part *message.Part) string {
	if part.Filename != "" {
		return part.Filename
	}
	if declared := mimetype.Lookup(part.ContentType); declared != nil && declared.Extension() != "" {
		return "part-" + part.ID + declared.Extension()
	}
	return "part-" + part.ID + cmp.Or(mimetype.Detect(part.Bytes()).Extension(), ".bin")
}
