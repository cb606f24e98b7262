package match

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/message"
)

// Canonical is the one spelling of an address. Some mail libraries send an international domain as punycode.
func Canonical(address string) string {
	address = fold.Case(address)
	if local, domain := splitAddress(address); strings.Contains(domain, "xn--") {
		if unicode, err := idna.ToUnicode(domain); err == nil {
			return local + "@" + fold.Case(unicode)
		}
	}
	return address
}

func splitAddress(address string) (local, domain string) {
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		return address[:at], address[at+1:]
	}
	return address, ""
}

// Recipients gives an envelope's recipients in canonical form, each once.
func Recipients(envelope message.Envelope) []string {
	all := make([]string, len(envelope.To))
	for i, address := range envelope.To {
		all[i] = Canonical(address)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// IsFor reports whether pattern, a canonical address or "*@domain", names one of the envelope's recipients.
func IsFor(envelope message.Envelope, pattern string) bool {
	return slices.ContainsFunc(envelope.To, func(address string) bool { return names(pattern, Canonical(address)) })
}

func names(pattern, recipient string) bool {
	return pattern == recipient || strings.HasPrefix(pattern, "*@") && strings.HasSuffix(recipient, pattern[1:])
}

// RecipientKey is the key of all mail for a canonical address. Keys are what mail is filed under at its commit, and
// what waiters are woken by.
func RecipientKey(address string) string { return "to:" + address }

// RunKey is the key of a run's mail.
func RunKey(id string) string { return "run:" + fold.Case(id) }

// TagKey is the key of a tag's mail.
func TagKey(tag string) string { return "tag:" + fold.Case(tag) }

// Keys gives all of a mail's keys.
func Keys(s *message.Summary) []string {
	keys := Recipients(s.Envelope)
	for i, recipient := range keys {
		keys[i] = RecipientKey(recipient)
	}
	for _, run := range s.Runs {
		keys = append(keys, RunKey(run))
	}
	for _, tag := range s.Tags {
		keys = append(keys, TagKey(tag))
	}
	return keys
}

// Marks gives the lasting facts about a mail that the search index holds beside its text.
func (m *Mail) Marks() []string {
	var marks []string
	for _, header := range m.Head().Headers {
		mark := headerMark(header.Name)
		marks = append(marks, mark, mark+fold.Words(header.Value))
	}
	for _, run := range m.Runs {
		marks = append(marks, RunKey(run))
	}
	for feature, has := range features {
		if has(m.Digested().Digest) {
			marks = append(marks, "has:"+feature)
		}
	}
	return marks
}
