package message

import (
	"cmp"
	"slices"
	"strings"
)

const (
	textPlain = "text/plain"
	textHTML  = "text/html"
)

// Part is one node of a mail's MIME tree.
// An attached message is a leaf: pass its Bytes to Parse to look inside.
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
	switch p.Encoding {
	case "base64":
		return base64Size(p.body)
	case "quoted-printable":
		return quotedPrintableSize(p.body)
	}
	return len(p.Bytes())
}

func (p *Part) isMultipart() bool { return strings.HasPrefix(p.ContentType, "multipart/") }
