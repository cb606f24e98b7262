package imap

import (
	"bytes"
	"strings"

	"github.com/emersion/go-imap/v2"
)

// structure returns the part's BODYSTRUCTURE (RFC 3501 section 7.4.2).
func (n *node) structure() imap.BodyStructure {
	if len(n.children) > 0 {
		return n.multipartStructure()
	}
	return n.leafStructure()
}

func (n *node) multipartStructure() *imap.BodyStructureMultiPart {
	_, subtype, _ := strings.Cut(n.ContentType, "/")
	multipart := &imap.BodyStructureMultiPart{
		Subtype: subtype,
		Extended: &imap.BodyStructureMultiPartExt{
			Params:      n.Params("Content-Type"),
			Disposition: n.disposition(),
			Language:    n.languages(),
			Location:    n.Field("Content-Location"),
		},
	}
	for _, child := range n.children {
		multipart.Children = append(multipart.Children, child.structure())
	}
	return multipart
}

func (n *node) leafStructure() *imap.BodyStructureSinglePart {
	mainType, subtype, _ := strings.Cut(n.leafType(), "/")
	leaf := &imap.BodyStructureSinglePart{
		Type:        mainType,
		Subtype:     subtype,
		Params:      n.Params("Content-Type"),
		ID:          n.Field("Content-ID"),
		Description: n.Field("Content-Description"),
		Encoding:    n.Encoding,
		Size:        uint32(len(n.Encoded())),
		Extended: &imap.BodyStructureSinglePartExt{
			Disposition: n.disposition(),
			Language:    n.languages(),
			Location:    n.Field("Content-Location"),
		},
	}
	if n.attached != nil {
		leaf.MessageRFC822 = &imap.BodyStructureMessageRFC822{
			Envelope:      envelope(n.attached.head),
			BodyStructure: n.attached.structure(),
			NumLines:      n.lineCount(),
		}
	}
	if mainType == "text" {
		leaf.Text = &imap.BodyStructureText{NumLines: n.lineCount()}
	}
	return leaf
}

// leafType returns the part's type, except where IMAP's grammar has no form for it: a multipart without parts, or a
// message without its structure.
func (n *node) leafType() string {
	switch {
	case n.ContentType == "message/rfc822" && n.attached == nil:
		return "application/octet-stream"
	case strings.HasPrefix(n.ContentType, "multipart/"):
		return "text/plain"
	}
	return n.ContentType
}

func (n *node) disposition() *imap.BodyStructureDisposition {
	if n.Disposition == "" {
		return nil
	}
	return &imap.BodyStructureDisposition{Value: n.Disposition, Params: n.Params("Content-Disposition")}
}

func (n *node) languages() []string {
	return strings.Fields(strings.ReplaceAll(n.Field("Content-Language"), ",", " "))
}

func (n *node) lineCount() int64 {
	return int64(bytes.Count(n.Encoded(), []byte("\n")))
}
