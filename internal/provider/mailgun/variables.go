package mailgun

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

// object returns a field that holds a JSON object. It is empty if checkVariables refuses the field.
func (f form) object(field string) provider.Object {
	var object provider.Object
	_ = provider.DecodeJSON([]byte(f.Get(field)), &object)
	return object
}

// userVariables fill a template, and come back in events.
func (f form) userVariables() provider.Object {
	variables := provider.Merge(f.object("h:X-Mailgun-Variables"))
	for field := range f.Values {
		if name, isVariable := strings.CutPrefix(field, "v:"); isVariable {
			variables[name] = f.Get(field)
		}
	}
	return variables
}

// splitBatch returns the mail as it is or, with recipient-variables, one mail for each address in To.
func (f form) splitBatch(m *provider.Mail) []*provider.Mail {
	if f.Get("recipient-variables") == "" {
		return []*provider.Mail{m}
	}
	variablesByAddress := map[string]provider.Object{}
	for address, variables := range f.object("recipient-variables") {
		canonical := message.CanonicalAddress(provider.Address(address).Address)
		variablesByAddress[canonical], _ = variables.(map[string]any)
	}
	var mails []*provider.Mail
	for _, recipient := range m.To {
		own := *m
		own.To = []message.Address{recipient}
		own.Substitutions = substitutions(recipient, variablesByAddress[message.CanonicalAddress(recipient.Address)])
		mails = append(mails, &own)
	}
	return mails
}

func substitutions(recipient message.Address, variables provider.Object) []string {
	pairs := []string{
		"%recipient%", recipient.Address,
		"%recipient_email%", recipient.Address,
		"%recipient_name%", recipient.Name,
	}
	for key := range variables {
		pairs = append(pairs, "%recipient."+key+"%", variables.Text(key))
	}
	return pairs
}
