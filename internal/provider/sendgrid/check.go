package sendgrid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

const (
	maxRecipients = 1000 // of all personalizations together
	maxCategories = 10
)

var reservedHeaders = []string{
	"x-sg-id", "x-sg-eid", "received", "dkim-signature", "content-type", "content-transfer-encoding",
	"to", "from", "subject", "reply-to", "cc", "bcc",
}

func invalid(field, format string, args ...any) *provider.Refusal {
	refusal := provider.Invalidf(format, args...)
	refusal.Field = field
	return refusal
}

// check returns the first reason for which SendGrid would refuse the request, or nil.
func (r request) check() *provider.Refusal {
	return cmp.Or(
		r.checkPersonalizations(),
		r.checkSender(),
		r.checkContent(),
		r.checkAttachments(),
		checkHeaders("headers", r.Headers),
		r.checkCategories(),
	)
}

func (r request) checkPersonalizations() *provider.Refusal {
	if len(r.Personalizations) == 0 {
		return invalid("personalizations", "The personalizations field is required and must have at least one personalization.")
	}
	recipients := 0
	for i, p := range r.Personalizations {
		recipients += len(p.To) + len(p.Cc) + len(p.Bcc)
		if recipients > maxRecipients {
			return invalid("personalizations", "The total number of recipients must be no more than %d.", maxRecipients)
		}
		if refusal := r.checkPersonalization(fmt.Sprintf("personalizations.%d", i), p); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (r request) checkPersonalization(field string, p personalization) *provider.Refusal {
	switch {
	case len(p.To) == 0:
		return invalid(field+".to", "The to array is required for all personalization objects, "+
			"and must have at least one email object with a valid email address.")
	case p.Subject == "" && r.Subject == "" && r.TemplateID == "":
		return invalid("subject", "The subject is required, unless a template or every personalization has one.")
	case len(p.Substitutions) > 0 && r.hasDynamicTemplate():
		return invalid(field+".substitutions", "Substitutions may not be used with dynamic templating.")
	case p.From != contact{} && !p.From.isValid():
		return invalid(field+".from.email", "The from email does not contain a valid address.")
	}
	seen := map[string]bool{}
	return cmp.Or(
		checkRecipients(field+".to", p.To, seen),
		checkRecipients(field+".cc", p.Cc, seen),
		checkRecipients(field+".bcc", p.Bcc, seen),
		checkHeaders(field+".headers", p.Headers),
	)
}

// checkRecipients adds the addresses to seen.
func checkRecipients(field string, contacts []contact, seen map[string]bool) *provider.Refusal {
	for i, c := range contacts {
		if !c.isValid() {
			return invalid(fmt.Sprintf("%s.%d.email", field, i), "Does not contain a valid address.")
		}
		address := message.CanonicalAddress(c.address().Address)
		if seen[address] {
			return invalid(field, "Each email address in the personalization block should be unique between to, cc, "+
				"and bcc. We found the first duplicate instance of [%s] in the %s field.", address, field)
		}
		seen[address] = true
	}
	return nil
}

func (c contact) isValid() bool {
	_, isInvalid := provider.FindInvalidAddress(c.Email)
	return !isInvalid && len(provider.Addresses(c.Email)) == 1
}

func (r request) checkSender() *provider.Refusal {
	isInvalid := func(c contact) bool { return !c.isValid() }
	switch {
	case r.From.Email == "":
		return invalid("from.email", "The from object must be provided for every email send.")
	case !r.From.isValid():
		return invalid("from.email", "The from email does not contain a valid address.")
	case r.ReplyTo != nil && len(r.ReplyToList) > 0:
		return invalid("reply_to_list", "The reply_to and reply_to_list properties are mutually exclusive.")
	case r.ReplyTo != nil && !r.ReplyTo.isValid():
		return invalid("reply_to.email", "The reply_to email does not contain a valid address.")
	case slices.ContainsFunc(r.ReplyToList, isInvalid):
		return invalid("reply_to_list", "Does not contain a valid address.")
	}
	return nil
}

func (r request) checkContent() *provider.Refusal {
	if len(r.Content) == 0 && r.TemplateID == "" {
		return invalid("content", "Unless a valid template_id is provided, the content parameter is required.")
	}
	for i, c := range r.Content {
		switch {
		case c.Type == "":
			return invalid(fmt.Sprintf("content.%d.type", i), "The content type is required.")
		case c.Value == "":
			return invalid(fmt.Sprintf("content.%d.value", i),
				"The content value must be a string at least one character in length.")
		case c.is("text/plain") && i > 0:
			return invalid("content", "If present, text/plain must be first, followed by text/html, followed by any other content.")
		}
	}
	return nil
}

func (r request) checkAttachments() *provider.Refusal {
	for i, a := range r.Attachments {
		field := fmt.Sprintf("attachments.%d", i)
		switch {
		case len(a.Content) == 0:
			return invalid(field+".content", "The attachment content is required.")
		case a.Filename == "":
			return invalid(field+".filename", "The attachment filename parameter is required.")
		case a.Disposition == "inline" && a.ContentID == "":
			return invalid(field+".content_id", "The content_id parameter is required if the disposition is inline.")
		}
	}
	return nil
}

func checkHeaders(field string, headers provider.Object) *provider.Refusal {
	for name := range headers {
		if slices.Contains(reservedHeaders, strings.ToLower(name)) {
			return invalid(field, "The header %s is reserved, and cannot be set.", name)
		}
	}
	return nil
}

func (r request) checkCategories() *provider.Refusal {
	if len(r.Categories) > maxCategories {
		return invalid("categories", "There may be no more than %d categories.", maxCategories)
	}
	return nil
}
