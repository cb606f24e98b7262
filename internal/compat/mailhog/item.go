package mailhog

import (
	"bytes"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// item is a mail with nothing decoded: MailHog's clients do that themselves.
type item struct {
	ID      string
	From    path
	To      []path
	Content content
	Created string
	MIME    *multipart
	Raw     transaction
}

type path struct {
	Relays                  []string
	Mailbox, Domain, Params string
}

type content struct {
	Headers map[string][]string
	Body    jsonstream.Text
	Size    int
	MIME    *multipart
}

type multipart struct{ Parts []content }

type transaction struct {
	From string
	To   []string
	Data jsonstream.Text
	Helo string
}

func newItem(m *match.Mail, session message.Session) item {
	root := m.Body.Parsed.Root
	// MailHog counts the last line break as part of the dot that ends DATA.
	data := bytes.TrimSuffix(m.Body.Raw, []byte("\r\n"))
	bodyStart := min(len(root.RawHeader()), len(data))
	recipients := make([]path, len(m.Envelope.To))
	for i, recipient := range m.Envelope.To {
		recipients[i] = pathOf(recipient)
	}
	return item{
		ID:   m.ID,
		From: pathOf(m.Envelope.From),
		To:   recipients,
		Content: content{
			Headers: wire.ByName(wire.Headers(m.Summary, m.Head), false),
			Body:    data[bodyStart:],
			Size:    len(data),
		},
		Created: message.Time{Time: m.ReceivedAt}.String(),
		MIME:    partsOf(root),
		Raw:     transaction{From: m.Envelope.From, To: m.Envelope.To, Data: data, Helo: session.Helo},
	}
}

func pathOf(address string) path {
	local, domain := message.SplitAddress(address)
	return path{Mailbox: local, Domain: domain}
}

func partsOf(parent *message.Part) *multipart {
	if len(parent.Children) == 0 {
		return nil
	}
	parts := make([]content, len(parent.Children))
	for i, part := range parent.Children {
		body := part.Encoded()
		parts[i] = content{
			Headers: wire.ByName(part.Headers, false),
			Body:    body,
			Size:    len(part.RawHeader()) + len(body),
			MIME:    partsOf(part),
		}
	}
	return &multipart{Parts: parts}
}
