package check

import (
	"net/mail"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

func (c *checker) checkHeaders() {
	c.checkRequired("From", badFrom, Error, c.fromFault)
	c.checkRequired("Date", badDate, Warning, dateFault)
	c.checkRequired("Message-ID", badMessageID, Warning, messageIDFault)
	c.checkBcc()
	for _, warning := range c.Parsed.Warnings {
		c.add(badFormat, Info, location{part: "source"}, warning, "%s", warning)
	}
}

// checkRequired checks a field that a mail has exactly once (RFC 5322 section 3.6).
func (c *checker) checkRequired(name, rule string, severity Severity, fault func(value string) string) {
	values := c.Parsed.Values(name)
	switch {
	case len(values) == 0:
		c.add(rule, severity, inHeader(name), "",
			"There is no %s header. Unless a server on the way adds one, receivers may refuse the mail.", name)
	case len(values) > 1:
		c.add(rule, severity, inHeader(name), "",
			"There are %d %s headers; receivers may refuse more than one.", len(values), name)
	case fault(values[0]) != "":
		c.add(rule, severity, inHeader(name), "", "The %s header %.120q %s.", name, values[0], fault(values[0]))
	}
}

func (c *checker) fromFault(string) string {
	if c.Parsed.From == nil || !hasLocalPartAndDomain(c.Parsed.From.Address) {
		return "has no address"
	}
	return ""
}

func dateFault(value string) string {
	if _, err := mail.ParseDate(value); err != nil {
		return "is not in the form Mon, 02 Jan 2006 15:04:05 -0700"
	}
	return ""
}

func messageIDFault(value string) string {
	inside, opened := strings.CutPrefix(strings.TrimSpace(value), "<")
	id, _, closed := strings.Cut(inside, ">")
	if !opened || !closed || !hasLocalPartAndDomain(id) || strings.ContainsAny(id, "< \t") {
		return "is not in the form <unique@example.com>"
	}
	return ""
}

func hasLocalPartAndDomain(address string) bool {
	local, domain := message.SplitAddress(address)
	return local != "" && domain != ""
}

func (c *checker) checkBcc() {
	bcc := c.Parsed.Bcc
	if len(bcc) == 0 {
		return
	}
	header := strings.Join(c.Parsed.Values("Bcc"), ", ")
	// RFC 5322 section 3.6.3 lets a blind recipient's own copy name that recipient.
	if len(bcc) == 1 && len(c.Recipients) == 1 && strings.EqualFold(bcc[0].Address, c.Recipients[0]) {
		c.add(bccLeak, Warning, inHeader("Bcc"), "",
			"The Bcc header %.200q was sent, though this copy went to nobody else.", header)
		return
	}
	c.add(bccLeak, Error, inHeader("Bcc"), "",
		"The Bcc header %.200q was sent, so every recipient can read it. Name blind recipients in the envelope only.",
		header)
}
