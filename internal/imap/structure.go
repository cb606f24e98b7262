package imap

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/emersion/go-imap/v2"

	"github.com/catcher-mail/catcher/internal/message"
)

// structure is the part's BODYSTRUCTURE (RFC 3501 section 7.4.2).
func (n *node) structure() imap.BodyStructure {
	kind, subtype, _ := strings.Cut(n.ContentType, "/")
	params, location := n.Params("Content-Type"), n.Field("Content-Location")
	languages := strings.Fields(strings.ReplaceAll(n.Field("Content-Language"), ",", " "))
	var disposition *imap.BodyStructureDisposition
	if n.Disposition != "" {
		disposition = &imap.BodyStructureDisposition{Value: n.Disposition, Params: n.Params("Content-Disposition")}
	}
	if len(n.children) > 0 {
		multi := &imap.BodyStructureMultiPart{Subtype: subtype, Extended: &imap.BodyStructureMultiPartExt{
			Params: params, Disposition: disposition, Language: languages, Location: location,
		}}
		for _, child := range n.children {
			multi.Children = append(multi.Children, child.structure())
		}
		return multi
	}

	single := &imap.BodyStructureSinglePart{
		Type: kind, Subtype: subtype, Params: params, Encoding: n.Encoding, Size: uint32(len(n.Encoded())),
		ID: n.Field("Content-ID"), Description: n.Field("Content-Description"),
		Extended: &imap.BodyStructureSinglePartExt{Disposition: disposition, Language: languages, Location: location},
	}
	// The grammar has no form for a multipart without parts, or for a message without its structure.
	switch {
	case n.attached != nil:
		single.MessageRFC822 = &imap.BodyStructureMessageRFC822{
			Envelope: envelope(n.attached.head), BodyStructure: n.attached.structure(), NumLines: n.lines(),
		}
	case n.ContentType == "message/rfc822":
		single.Type, single.Subtype = "application", "octet-stream"
	case kind == "multipart":
		single.Type, single.Subtype = "text", "plain"
	}
	if single.Type == "text" {
		single.Text = &imap.BodyStructureText{NumLines: n.lines()}
	}
	return single
}

func (n *node) lines() int64 { return int64(bytes.Count(n.Encoded(), []byte("\n"))) }

func envelope(head *message.Head) *imap.Envelope {
	e := &imap.Envelope{
		Subject: head.Subject, MessageID: head.MessageID,
		To: addresses(head.To...), Cc: addresses(head.Cc...), Bcc: addresses(head.Bcc...), ReplyTo: addresses(head.ReplyTo...),
	}
	if date, ok := head.Date(); ok {
		e.Date = date
	}
	if head.From != nil {
		e.From = addresses(*head.From)
	}
	for _, header := range head.Headers {
		if strings.EqualFold(header.Name, "Sender") {
			e.Sender = addresses(message.ParseAddresses(header.Raw)...)
			break
		}
	}
	e.InReplyTo = strings.FieldsFunc(head.Get("In-Reply-To"), func(r rune) bool { return strings.ContainsRune("<> \t", r) })
	return e
}

// addresses fills in a missing half as other servers do, since an empty one would mark the start or end of a group.
func addresses(list ...message.Address) (all []imap.Address) {
	for _, a := range list {
		local, domain := message.SplitAddress(a.Address)
		all = append(all, imap.Address{Name: a.Name, Mailbox: cmp.Or(local, "MISSING_MAILBOX"), Host: cmp.Or(domain, "MISSING_DOMAIN")})
	}
	return all
}
