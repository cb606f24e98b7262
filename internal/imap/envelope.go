package imap

import (
	"cmp"
	"strings"

	"github.com/emersion/go-imap/v2"

	"github.com/catcher-mail/catcher/internal/message"
)

// envelope returns a mail's ENVELOPE (RFC 3501 section 7.4.2).
func envelope(head *message.Head) *imap.Envelope {
	isSeparator := func(r rune) bool { return strings.ContainsRune("<> \t", r) }
	e := &imap.Envelope{
		Subject:   head.Subject,
		Sender:    addresses(senders(head)...),
		ReplyTo:   addresses(head.ReplyTo...),
		To:        addresses(head.To...),
		Cc:        addresses(head.Cc...),
		Bcc:       addresses(head.Bcc...),
		InReplyTo: strings.FieldsFunc(head.Get("In-Reply-To"), isSeparator),
		MessageID: head.MessageID,
	}
	if date, ok := head.Date(); ok {
		e.Date = date
	}
	if head.From != nil {
		e.From = addresses(*head.From)
	}
	return e
}

func senders(head *message.Head) []message.Address {
	for _, header := range head.Headers {
		if strings.EqualFold(header.Name, "Sender") {
			return message.ParseAddresses(header.Raw)
		}
	}
	return nil
}

// addresses fills in a missing half as other servers do, since an empty one would mark the start or end of a group.
func addresses(list ...message.Address) []imap.Address {
	var converted []imap.Address
	for _, a := range list {
		local, domain := message.SplitAddress(a.Address)
		converted = append(converted, imap.Address{
			Name:    a.Name,
			Mailbox: cmp.Or(local, "MISSING_MAILBOX"),
			Host:    cmp.Or(domain, "MISSING_DOMAIN"),
		})
	}
	return converted
}
