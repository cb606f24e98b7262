package message

import "strings"

// Header is one header field.
type Header struct {
	Name  string `json:"name"`  // as spelled
	Value string `json:"value"` // unfolded and decoded to valid UTF-8
	Raw   string `json:"-"`     // unfolded only
}

// Head is a mail's header: every field in order, and the ones that most readers want.
type Head struct {
	Headers              []Header
	Subject              string
	From                 *Address // nil if the mail names no author
	To, Cc, Bcc, ReplyTo []Address
	MessageID            string // without angle brackets
}

// ReadHead reads a mail's header. raw may be only the mail's start: see HeadBytes. It keeps no reference to raw.
func ReadHead(raw []byte) Head {
	text := withLineFeeds(raw)
	block := readFields(text, maxMailFields)
	return newHead(block.headers, headerCharset(text, block))
}

// newHead decodes the fields in place. Raw 8-bit text that is not UTF-8 is read as charset.
func newHead(headers []Header, charset string) Head {
	decodeFields(headers, charset)
	head := Head{Headers: headers}
	var from []Address
	for _, h := range headers {
		switch {
		case h.is("Subject") && head.Subject == "":
			head.Subject = h.Value
		case h.is("Message-ID") && head.MessageID == "":
			head.MessageID = bareID(h.Value)
		case h.is("From") && from == nil:
			from = appendMailboxes(nil, h.Raw, charset)
		case h.is("To"):
			head.To = appendAddresses(head.To, h.Raw, charset)
		case h.is("Cc"):
			head.Cc = appendAddresses(head.Cc, h.Raw, charset)
		case h.is("Bcc"):
			head.Bcc = appendAddresses(head.Bcc, h.Raw, charset)
		case h.is("Reply-To"):
			head.ReplyTo = appendAddresses(head.ReplyTo, h.Raw, charset)
		}
	}
	head.From = author(from)
	return head
}

// author picks the first mailbox that has an address, or else one that has only a name.
func author(from []Address) *Address {
	for i := range from {
		if strings.Contains(from[i].Address, "@") {
			return &from[i]
		}
	}
	if len(from) == 0 {
		return nil
	}
	return &from[0]
}

// Get returns the value of the first field with this name, ignoring case, or "".
func (h Head) Get(name string) string {
	return firstField(h.Headers, name).Value
}

// Values returns the values of all fields with this name, ignoring case.
func (h Head) Values(name string) []string {
	var values []string
	for _, field := range h.Headers {
		if field.is(name) {
			values = append(values, field.Value)
		}
	}
	return values
}

func (h Header) is(name string) bool {
	return len(h.Name) == len(name) && strings.EqualFold(h.Name, name)
}

func firstField(headers []Header, name string) Header {
	for _, h := range headers {
		if h.is(name) {
			return h
		}
	}
	return Header{}
}

func rawValue(headers []Header, name string) string { return firstField(headers, name).Raw }

func decodeFields(headers []Header, charset string) {
	for i := range headers {
		headers[i].Value = decodeHeader(headers[i].Raw, charset)
	}
}

// bareID returns a Message-ID or Content-ID without its angle brackets and the comments around them.
func bareID(id string) string {
	if _, inside, ok := strings.Cut(id, "<"); ok {
		inside = strings.TrimLeft(inside, "<")
		id, _, _ = strings.Cut(inside, ">")
	}
	return strings.TrimSpace(id)
}
