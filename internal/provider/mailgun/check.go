package mailgun

import "github.com/catcher-mail/catcher/internal/provider"

const maxRecipients = 1000

func (f form) checkRecipients(m *provider.Mail) *provider.Refusal {
	for _, field := range []string{"to", "cc", "bcc"} {
		if refusal := f.checkAddresses(field); refusal != nil {
			return refusal
		}
	}
	if len(provider.Addresses(f.Values["to"]...)) == 0 {
		return provider.Invalidf("to parameter is missing")
	}
	if m.RecipientCount() > maxRecipients {
		return provider.Invalidf("Too many recipients, max is %d", maxRecipients)
	}
	return nil
}

func (f form) checkSender() *provider.Refusal {
	if f.Get("from") == "" && f.Get("template") == "" {
		return provider.Invalidf("from parameter is missing")
	}
	return f.checkAddresses("from")
}

func (f form) checkAddresses(field string) *provider.Refusal {
	if _, isInvalid := provider.FindInvalidAddress(f.Values[field]...); isInvalid {
		return provider.Invalidf("%s parameter is not a valid address. please check documentation", field)
	}
	return nil
}

func (f form) checkBody() *provider.Refusal {
	if f.Get("text") == "" && f.Get("html") == "" && f.Get("template") == "" {
		return provider.Invalidf("Need at least one of 'text', 'html' or 'template' parameters specified")
	}
	return nil
}

func (f form) checkVariables() *provider.Refusal {
	for _, field := range []string{"recipient-variables", "t:variables", "h:X-Mailgun-Variables"} {
		text := f.Get(field)
		if text != "" && provider.DecodeJSON([]byte(text), &provider.Object{}) != nil {
			return provider.Invalidf("'%s' parameter is not a valid JSON object", field)
		}
	}
	return nil
}
