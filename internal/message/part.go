package message

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	textPlain = "text/plain"
	textHTML  = "text/html"
)

// Part is one node of a mail's MIME tree. An attached message is a leaf: give its Bytes to Parse to look inside.
type Part struct {
	ID          string // as in IMAP: "1", "2.1". A multipart root is "0"
	ContentType string // type/subtype in lower case, never empty
	Charset     string // as declared, in lower case
	Filename    string // decoded, but as the sender chose it: it may be empty or hold a path
	ContentID   string // without angle brackets
	Inline      bool   // meant to be shown within the body
	Disposition string // as declared, in lower case
	Encoding    string // the Content-Transfer-Encoding as declared, in lower case
	Headers     []Header
	Children    []*Part

	media  mediaType
	header []byte
	body   []byte
}

// readPart reads a part of a multipart.
func readPart(source []byte) *Part {
	part := newPart(source, readFields(source, maxPartFields))
	decodeFields(part.Headers, part.Charset)
	return part
}

// newPart describes a part whose header block has been read.
func newPart(source []byte, block fieldBlock) *Part {
	headers := block.headers
	media := parseMediaType(rawValue(headers, "Content-Type"))
	disposition := parseMediaType(rawValue(headers, "Content-Disposition"))
	charset := charsetName(media.param("charset"))
	filename := cmp.Or(disposition.param("filename"), media.param("name"))
	p := &Part{
		ContentType: media.name,
		Charset:     charset,
		Filename:    trimSpace(decodeHeader(filename, charset)),
		ContentID:   bareID(headerToUTF8(rawValue(headers, "Content-ID"), charset)),
		Disposition: disposition.name,
		Encoding:    parseMediaType(rawValue(headers, "Content-Transfer-Encoding")).name,
		Headers:     headers,
		media:       media,
		header:      source[:block.bodyStart],
		body:        source[block.bodyStart:],
	}
	p.Inline = p.Disposition == "inline" || (p.Disposition == "" && p.ContentID != "")
	if !isTypeName(p.ContentType) {
		p.ContentType = textPlain // RFC 2045 section 5.2
	}
	return p
}

// RawHeader returns the part's header as sent, with the blank line that ends it. The caller must not change it.
func (p *Part) RawHeader() []byte { return slices.Clip(p.header) }

// Encoded returns the part's body as sent. The caller must not change it.
func (p *Part) Encoded() []byte { return slices.Clip(p.body) }

// Bytes returns exactly the bytes that were attached. Each call decodes anew; the caller must not change the result.
func (p *Part) Bytes() []byte {
	if decode, _ := transferDecoder(p.Encoding); decode != nil {
		return decode(p.body)
	}
	return p.Encoded()
}

// Size is len(p.Bytes()).
func (p *Part) Size() int {
	if p.Encoding == "base64" {
		return base64Size(p.body)
	}
	return len(p.Bytes())
}

// Text returns the part's content as valid UTF-8.
func (p *Part) Text() string {
	content, charset := p.Bytes(), p.Charset
	if enc, _ := lookupCharset(charset); enc == nil && p.ContentType == textHTML {
		charset = metaCharset(content)
	}
	return toUTF8(content, charset)
}

func (p *Part) isMultipart() bool { return strings.HasPrefix(p.ContentType, "multipart/") }

// transferDecoder returns no function for an encoding that leaves the bytes as they are.
func transferDecoder(encoding string) (decode func([]byte) []byte, known bool) {
	switch encoding {
	case "base64":
		return decodeBase64, true
	case "quoted-printable":
		return decodeQuotedPrintable, true
	case "x-uuencode", "uuencode", "x-uue":
		return decodeUU, true
	case "", "7bit", "8bit", "binary":
		return nil, true
	}
	return nil, false
}

// metaCharset returns the charset that a meta tag near the start of an HTML document declares, or "".
func metaCharset(document []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(document[:min(len(document), 4096)]))
	for tokens.Next() != html.ErrorToken {
		if name, _ := tokens.TagName(); string(name) != "meta" {
			continue
		}
		_, declared, found := strings.Cut(strings.ToLower(string(tokens.Raw())), "charset=")
		// A tag that could be read as ASCII is not in UTF-16, whatever it says.
		if name := charsetName(declared); found && !strings.HasPrefix(name, "utf-16") && name != "unicode" {
			return name
		}
	}
	return ""
}
