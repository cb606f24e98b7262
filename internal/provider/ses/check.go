package ses

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

const maxRecipients = 50

// reservedHeaders are set by SES itself.
var reservedHeaders = []string{
	"bcc", "cc", "content-disposition", "content-type", "date", "from", "message-id", "mime-version",
	"reply-to", "return-path", "subject", "to",
}

// checkAddresses checks the request's fields, and then the mail's addresses, which a raw mail's header may supply.
func (s sendRequest) checkAddresses(m *provider.Mail) *provider.Refusal {
	d := s.Destination
	fields := slices.Concat([]string{s.FromEmailAddress}, d.ToAddresses, d.CcAddresses, d.BccAddresses, s.ReplyToAddresses)
	if field, isInvalid := provider.FindInvalidAddress(fields...); isInvalid {
		return illegalAddress(field)
	}
	if m.RecipientCount() == 0 {
		return provider.Invalidf("Missing required header 'To'.")
	}
	if m.RecipientCount() > maxRecipients {
		return provider.Invalidf("Recipient count exceeds %d.", maxRecipients)
	}
	for _, recipient := range m.Envelope().To {
		if refusal := checkAddress(recipient); refusal != nil {
			return refusal
		}
	}
	return checkSender(m.From)
}

func checkSender(from message.Address) *provider.Refusal {
	if from.Address == "" {
		return provider.Invalidf("Missing required header 'From'.")
	}
	return checkAddress(from.Address)
}

func checkAddress(address string) *provider.Refusal {
	if !provider.IsBareAddress(address) {
		return illegalAddress(address)
	}
	if strings.ContainsFunc(address, func(r rune) bool { return r > unicode.MaxASCII }) {
		return provider.Invalidf("Illegal address %.200q: it must be ASCII, with its domain in Punycode.", address)
	}
	return nil
}

func illegalAddress(address string) *provider.Refusal {
	if !strings.Contains(address, "@") {
		return provider.Invalidf("Missing final '@domain' in %.200q.", address)
	}
	return provider.Invalidf("Illegal address %.200q.", address)
}

func (c content) check() *provider.Refusal {
	switch {
	case c.Simple != nil && c.Raw == nil && c.Template == nil:
		return c.Simple.check()
	case c.Simple == nil && c.Raw != nil && c.Template == nil:
		return c.Raw.check()
	case c.Simple == nil && c.Raw == nil && c.Template != nil:
		return c.Template.check()
	}
	return provider.Invalidf("Content must have exactly one of Simple, Raw and Template.")
}

func (c *simpleContent) check() *provider.Refusal {
	if c.Subject == nil {
		return provider.Invalidf("The message's subject is required.")
	}
	if c.Body.Text == nil && c.Body.HTML == nil {
		return provider.Invalidf("The message's body must have Text or Html.")
	}
	return checkHeaders(c.Headers)
}

func (c *rawContent) check() *provider.Refusal {
	if len(c.Data) == 0 {
		return provider.Invalidf("The raw message's Data is required.")
	}
	return nil
}

func (c *templateContent) check() *provider.Refusal {
	if c.name() == "" && c.TemplateContent == nil {
		return provider.Invalidf("A template's name or content is required.")
	}
	_, dataRefusal := parseData(c.TemplateData)
	_, replacementRefusal := parseData(c.replacementData)
	return cmp.Or(dataRefusal, replacementRefusal, checkHeaders(c.Headers))
}

func checkHeaders(headers []compose.Header) *provider.Refusal {
	for _, header := range headers {
		if slices.Contains(reservedHeaders, strings.ToLower(header.Name)) {
			return provider.Invalidf("Header <%s> is not supported.", header.Name)
		}
	}
	return nil
}
