package match

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
)

// ParseRecipient reads one address or *@domain, as people write them, into canonical form.
func ParseRecipient(value string) (string, error) {
	address := strings.TrimSpace(value)
	isList := !strings.HasPrefix(address, `"`) && strings.ContainsAny(address, ",;")
	if isList || strings.HasSuffix(address, ">") {
		parsed := message.ParseAddresses(strings.ReplaceAll(address, ";", ","))
		if len(parsed) != 1 {
			return "", problem.Invalid("bad_address", "give exactly one address")
		}
		address = parsed[0].Address
	}
	address = RestorePlus(address)
	if strings.HasPrefix(address, "@") {
		address = "*" + address
	}
	if strings.Contains(strings.TrimPrefix(address, "*@"), "*") {
		return "", problem.Invalid("bad_address",
			"the only wildcard is *@domain; to search for part of an address, use q=to:part")
	}
	// A name such as root is a whole address. A domain would match nothing, and so pass a test for no mail.
	if !strings.Contains(address, "@") && strings.Contains(address, ".") {
		return "", problem.Invalid("bad_address",
			"give a whole address, or *@domain; to search for part of an address, use q=to:part")
	}
	return message.CanonicalAddress(address), nil
}

// ParseAddress is ParseRecipient for the address of an inbox, which is whole and has no wildcard.
func ParseAddress(value string) (string, error) {
	address, err := ParseRecipient(value)
	local, domain := message.SplitAddress(address)
	hasControl := strings.ContainsFunc(address, func(r rune) bool { return r < ' ' })
	if err != nil || local == "" || local == "*" || domain == "" || hasControl {
		return "", problem.Invalid("bad_address", "address %.200q is not one mail address, such as admin@example.com.", value)
	}
	return address, nil
}

// RestorePlus fixes an address from a query string, which reads an unescaped + as a space. No unquoted address has one.
func RestorePlus(address string) string {
	if strings.HasPrefix(address, `"`) {
		return address
	}
	return strings.ReplaceAll(address, " ", "+")
}

// IsDomain reports whether a name can follow the @ of an address.
func IsDomain(name string) bool {
	_, err := idna.Lookup.ToASCII(name)
	hasEmptyLabel := slices.Contains(strings.Split(name, "."), "")
	return err == nil && !hasEmptyLabel && len(name) <= 253
}
