package message

import (
	"slices"
	"strings"
)

// maxAddresses bounds the memory that one list can take.
const maxAddresses = 10_000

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
func ParseAddresses(list string) []Address { return appendAddresses(nil, list, "") }

// appendAddresses leaves out names that have no address, such as "Undisclosed recipients" <>.
func appendAddresses(out []Address, list, bodyCharset string) []Address {
	all := appendMailboxes(out, list, bodyCharset)
	added := slices.DeleteFunc(all[len(out):], func(a Address) bool { return a.Address == "" })
	return all[:len(out)+len(added)]
}

// appendMailboxes splits the list before it decodes encoded words, which can hide commas.
func appendMailboxes(out []Address, list, bodyCharset string) []Address {
	return addressEntries{out: out}.read(headerToUTF8(list, bodyCharset))
}

// addressEntries gathers the mailboxes of a list.
type addressEntries struct {
	out      []Address
	dangling bool // the last entry had no @, so it may be the first half of an unquoted "Surname, Name <address>"
	nested   bool // the list was itself found inside quotes or encoded words
}

func (e addressEntries) read(list string) []Address {
	tokens := addressTokens{rest: list}
	words := make([]addressToken, 0, 8)
	comment := ""
	for len(e.out) < maxAddresses && len(words) < maxAddresses {
		token := tokens.next()
		switch token.kind {
		case tokenWord, tokenQuoted:
			words = append(words, token)
		case tokenComment:
			comment = token.text
		case tokenAngle:
			name := displayName(words)
			if name != "" && comment != "" { // whoever writes "Shop (EU)" means all of it as the name
				name += " (" + decodeHeader(comment, "") + ")"
			}
			e.addNamed(name, angleAddress(token.text))
			words, comment = words[:0], ""
		case tokenColon: // what came before is a group's name
			words, comment = words[:0], ""
		case tokenSeparator, tokenEnd:
			e.addBare(words, comment)
			words, comment = words[:0], ""
		}
		if token.kind == tokenEnd {
			break
		}
	}
	return e.out
}

func (e *addressEntries) addNamed(name, address string) {
	if e.dangling && name != "" {
		last := e.out[len(e.out)-1]
		e.out, name = e.out[:len(e.out)-1], last.Name+last.Address+", "+name
	}
	if name != "" || address != "" {
		e.out = append(e.out, Address{name, address})
	}
	e.dangling = false
}

// addBare adds an entry that has no angle brackets. Its comment is its name, as was once the custom.
func (e *addressEntries) addBare(words []addressToken, comment string) {
	e.dangling = false
	before, nameStart := len(e.out), 0
	for start, end := 0, 0; start < len(words); start = end {
		var found bool
		if end, found = addressEnd(words, start); found {
			name := displayName(words[nameStart:start])
			if name == "" {
				name = decodeHeader(comment, "")
			}
			e.out = append(e.out, Address{name, joinAddress(words[start:end])})
			nameStart = end
		}
	}
	if len(e.out) > before || len(words) == 0 {
		return
	}
	name := displayName(words)
	switch {
	case strings.Contains(name, "@") && !e.nested: // the sender quoted or encoded the whole mailbox
		e.out = addressEntries{out: e.out, nested: true}.read(name)
	case len(words) == 1 && name == words[0].text: // a local user, such as root
		e.out, e.dangling = append(e.out, Address{decodeHeader(comment, ""), name}), true
	case name != "":
		e.out, e.dangling = append(e.out, Address{Name: name}), true
	}
}
