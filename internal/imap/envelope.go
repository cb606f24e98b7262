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
		To:        recipients(head.To, head.Get("To")),
		Cc:        recipients(head.Cc, head.Get("Cc")),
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

// recipients keeps a header that is only an empty group, such as "undisclosed-recipients:;". A group is written as
// its name without a host, then an empty address.
func recipients(list []message.Address, header string) []imap.Address {
	name, rest, _ := strings.Cut(header, ":")
	if len(list) == 0 && name != "" && strings.TrimSpace(rest) == ";" {
		return []imap.Address{{Mailbox: strings.Trim(name, `" `)}, {}}
	}
	return addresses(list...)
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
