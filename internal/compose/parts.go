package compose

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"strings"
	"unicode"

	"github.com/jhillyerd/enmime/v2"
)

// Attachment is a file in a mail. One with a ContentID is inline.
type Attachment struct {
	Filename    string
	ContentType string // if empty, it is guessed from the name or else the content
	ContentID   string
	Content     []byte
}

func (a Attachment) addTo(builder enmime.MailBuilder) enmime.MailBuilder {
	contentType := a.ContentType
	if contentType == "" {
		contentType = cmp.Or(mime.TypeByExtension(path.Ext(a.Filename)), http.DetectContentType(a.Content))
	}
	if a.ContentID != "" {
		return builder.AddInline(a.Content, contentType, a.Filename, a.ContentID)
	}
	return builder.AddAttachment(a.Content, contentType, a.Filename)
}

// prepareParts sets what enmime's builder has no option for.
func (m Mail) prepareParts(root *enmime.Part) error {
	isLeaf := func(part *enmime.Part) bool { return part.FirstChild == nil }
	for _, part := range root.DepthMatchAll(isLeaf) {
		isBody := part.Disposition == ""
		if isBody && m.QuotedPrintable {
			part.ContentTransferEncoding = "quoted-printable"
		}
		if isBody {
			continue
		}
		if err := prepareAttachment(part); err != nil {
			return err
		}
	}
	return nil
}

func prepareAttachment(part *enmime.Part) error {
	// enmime adds the file name as a parameter, and can add none to a type that has some.
	mediaType, parameters, err := mime.ParseMediaType(part.ContentType)
	malformed := err != nil && !errors.Is(err, mime.ErrInvalidMediaParameter)
	if malformed || strings.HasPrefix(mediaType, "multipart/") {
		return fmt.Errorf("the content type of attachment %.60q is not a type such as image/png", part.FileName)
	}
	part.ContentType = mediaType
	part.ContentTypeParams = parameters

	// Base64 keeps the line ends of a text file. RFC 2046 section 5.2.1 forbids it for an attached mail.
	if mediaType != "message/rfc822" {
		part.ContentTransferEncoding = "base64"
		part.ContentReader = bytes.NewReader(part.Content) // enmime then encodes it without a copy
	}

	if strings.ContainsFunc(part.ContentID, unicode.IsControl) {
		return fmt.Errorf("the content ID of attachment %.60q holds a control character", part.FileName)
	}
	if part.ContentID != "" {
		// enmime would escape the ID as in a query string, and the HTML's cid: URL would no longer name it.
		part.Header.Set("Content-Id", "<"+strings.Trim(part.ContentID, "<>")+">")
		part.ContentID = ""
	}
	return nil
}
