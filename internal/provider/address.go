package provider

import (
	"net/mail"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/message"
)

// Addresses reads fields such as "Ann <ann@example.com>, bob@example.com". Providers accept names that net/mail
// refuses, such as "[Test] Shop", so this uses the parser for mail headers.
func Addresses(fields ...string) []message.Address {
	var addresses []message.Address
	for _, field := range fields {
		addresses = append(addresses, message.ParseAddresses(field)...)
	}
	return addresses
}

// Address returns the first address of a field, or the zero value.
func Address(field string) message.Address {
	addresses := Addresses(field)
	if len(addresses) == 0 {
		return message.Address{}
	}
	return addresses[0]
}

// FindInvalidAddress returns the first field that is neither blank nor a list of valid addresses.
func FindInvalidAddress(fields ...string) (field string, found bool) {
	for _, field := range fields {
		trimmed := strings.TrimSpace(field)
		if trimmed != "" && !isAddressList(trimmed) {
			return field, true
		}
	}
	return "", false
}

func isAddressList(field string) bool {
	if strings.ContainsAny(field, "\r\n") {
		return false
	}
	addresses := message.ParseAddresses(field)
	for _, address := range addresses {
		if !IsBareAddress(address.Address) {
			return false
		}
	}
	return len(addresses) > 0 && isWellFormed(field, addresses)
}

// isWellFormed reports whether each address stands alone in the field, or in angle brackets. The parser also makes
// sense of mistakes that a provider refuses: it reads "ann lee@example.com" as a name and an address.
func isWellFormed(field string, addresses []message.Address) bool {
	if _, err := mail.ParseAddressList(field); err == nil {
		return true
	}
	entries := strings.FieldsFunc(field, func(r rune) bool { return r == ',' || r == ';' })
	for _, address := range addresses {
		isEntry := slices.ContainsFunc(entries, func(entry string) bool { return strings.TrimSpace(entry) == address.Address })
		if !isEntry && !strings.Contains(field, "<"+address.Address+">") {
			return false
		}
	}
	return true
}

// IsBareAddress reports whether text is one address without a name.
func IsBareAddress(text string) bool {
	_, err := mail.ParseAddress("<" + text + ">")
	return err == nil && !strings.ContainsFunc(text, unicode.IsControl)
}
