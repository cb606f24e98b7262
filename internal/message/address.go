package message

import (
	"slices"
	"strings"
)

// Address is a mailbox named in a header.
type Address struct {
	Name    string `json:"name"`
	Address string `json:"address"`
}

// SplitAddress splits an address at its last @, since a quoted local part may hold others. An address with no @ is
// all local part.
func SplitAddress(address string) (local, domain string) {
	at := strings.LastIndexByte(address, '@')
	if at < 0 {
		return address, ""
	}
	return address[:at], address[at+1:]
}

// ParseAddresses reads an address list as written in a header, with groups flattened and names decoded. Where
// net/mail refuses a whole list for one flaw, this returns what the writer meant.
func ParseAddresses(list string) []Address {
	return appendAddresses(nil, list, "")
}

// appendAddresses leaves out names that have no address, such as "Undisclosed recipients" <>.
func appendAddresses(out []Address, list, bodyCharset string) []Address {
	all := appendMailboxes(out, list, bodyCharset)
	added := slices.DeleteFunc(all[len(out):], func(a Address) bool { return a.Address == "" })
	return all[:len(out)+len(added)]
}

// appendMailboxes splits the list before it decodes encoded words, which can hide commas.
func appendMailboxes(out []Address, list, bodyCharset string) []Address {
	parser := addressListParser{mailboxes: out}
	parser.parse(headerToUTF8(list, bodyCharset))
	return parser.mailboxes
}
