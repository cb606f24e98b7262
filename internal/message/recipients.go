package message

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/catcher-mail/catcher/internal/fold"
)

// CanonicalAddress returns the one spelling of an address. Some mail libraries send an international domain as punycode.
func CanonicalAddress(address string) string {
	address = fold.Case(address)
	local, domain := SplitAddress(address)
	if !strings.Contains(domain, "xn--") {
		return address
	}
	decoded, err := idna.ToUnicode(domain)
	if err != nil {
		return address
	}
	return local + "@" + fold.Case(decoded)
}

// Recipients returns the envelope's recipients in canonical form, sorted, each once.
func (e Envelope) Recipients() []string {
	all := make([]string, len(e.To))
	for i, address := range e.To {
		all[i] = CanonicalAddress(address)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// IsFor reports whether pattern, a canonical address or "*@domain", matches one of the envelope's recipients.
func (e Envelope) IsFor(pattern string) bool {
	return slices.ContainsFunc(e.To, func(address string) bool {
		return AddressMatches(pattern, CanonicalAddress(address))
	})
}

// AddressMatches reports whether pattern, a canonical address or "*@domain", matches a canonical address.
func AddressMatches(pattern, address string) bool {
	if strings.HasPrefix(pattern, "*@") {
		return strings.HasSuffix(address, pattern[1:])
	}
	return pattern == address
}
