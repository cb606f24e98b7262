package message

import "strings"

// maxAddresses bounds the memory that one list can take.
const maxAddresses = 10_000

// Address is a mailbox named in a header.
type Address struct {
	Name    string `json:"name"`
	Address string `json:"address"`
}

// ParseAddresses reads an address list as written in a header, with groups flattened and names decoded. Where
// net/mail refuses a whole list for one flaw, this returns what the writer meant.
func ParseAddresses(list string) []Address { return appendAddresses(nil, list, "") }

// appendAddresses splits the list before it decodes encoded words, which can hide commas.
func appendAddresses(out []Address, list, bodyCharset string) []Address {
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

// addressEnd finds the end of the run of words at start that no space divides, but for space around a dot or an @
// (RFC 5322 section 4.4), and whether that run is an address.
func addressEnd(words []addressToken, start int) (end int, found bool) {
	for end = start; end < len(words); end++ {
		word := words[end]
		if end > start && word.spaced {
			previous := words[end-1].text
			if !strings.HasSuffix(previous, "@") && previous != "." && word.text[0] != '@' && word.text[0] != '.' {
				break
			}
		}
		found = found || word.kind == tokenWord && strings.Contains(word.text, "@") && !strings.HasSuffix(word.text, "?=")
	}
	return end, found
}

func joinAddress(words []addressToken) string {
	if len(words) == 1 {
		return trimApostrophes(words[0].text)
	}
	var address strings.Builder
	for _, word := range words {
		address.WriteString(word.text)
	}
	return address.String()
}

// angleAddress cleans what stood in angle brackets of comments, space and a source route.
func angleAddress(inside string) string {
	if !strings.ContainsAny(inside, " \t(:<") {
		return trimApostrophes(inside)
	}
	var words []addressToken
	tokens := addressTokens{rest: inside[strings.LastIndexByte(inside, '<')+1:]}
	for token := tokens.next(); token.kind != tokenEnd && len(words) < maxAddresses; token = tokens.next() {
		switch token.kind {
		case tokenWord, tokenQuoted:
			words = append(words, token)
		case tokenColon:
			words = words[:0]
		}
	}
	return joinAddress(words)
}

// trimApostrophes removes the single quotes that Outlook puts around an address.
func trimApostrophes(s string) string {
	if len(s) > 2 && s[0] == '\'' && s[len(s)-1] == '\'' {
		return s[1 : len(s)-1]
	}
	return s
}

func displayName(words []addressToken) string {
	if len(words) == 1 {
		return trimBlanks(decodeHeader(words[0].content(), ""))
	}
	var name strings.Builder
	for _, word := range words {
		if word.spaced {
			name.WriteByte(' ')
		}
		name.WriteString(word.content())
	}
	return trimBlanks(decodeHeader(name.String(), ""))
}
