package templates

import (
	"github.com/catcher-mail/catcher/internal/message"
)

// recipient is someone that a mail was delivered to, or that a header only names.
type recipient struct {
	message.Address
	Field      string // To, Cc or Bcc
	HeaderOnly bool
}

// recipients returns the envelope's recipients, each with the header that names it, and then those only in a header.
// One that neither To nor Cc names got a blind copy.
func recipients(m *message.Summary) (all []recipient) {
	var named []recipient
	for _, to := range m.To {
		named = append(named, recipient{Address: to, Field: "To", HeaderOnly: true})
	}
	for _, cc := range m.Cc {
		named = append(named, recipient{Address: cc, Field: "Cc", HeaderOnly: true})
	}
	indexOf := map[string]int{} // filled backwards, so that the first mention of an address wins
	for i := len(named) - 1; i >= 0; i-- {
		indexOf[message.CanonicalAddress(named[i].Address.Address)] = i
	}
	for _, address := range m.Envelope.To {
		next := recipient{Address: message.Address{Address: address}, Field: "Bcc"}
		if i, ok := indexOf[message.CanonicalAddress(address)]; ok {
			next.Name = named[i].Name
			next.Field = named[i].Field
			named[i].HeaderOnly = false
		}
		all = append(all, next)
	}
	for _, other := range named {
		if other.HeaderOnly {
			all = append(all, other)
		}
	}
	return all
}

func inField(all []recipient, field string) (some []recipient) {
	for _, r := range all {
		if r.Field == field {
			some = append(some, r)
		}
	}
	return some
}

// sender is the From header's address or, if there is none, the envelope's.
func sender(m *message.Summary) message.Address {
	if m.From != nil {
		return *m.From
	}
	return message.Address{Address: m.Envelope.From}
}
