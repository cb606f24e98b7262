package message

import (
	"cmp"
	"strings"
)

// maxAddresses bounds the memory that one list can take.
const maxAddresses = 10_000

// addressListParser turns the tokens of an address list into mailboxes.
type addressListParser struct {
	mailboxes   []Address
	lastHadNoAt bool // so the last entry may be the first half of an unquoted "Surname, Name <address>"
	nested      bool // the list was itself found inside quotes or encoded words
}

func (p *addressListParser) parse(list string) {
	tokens := addressTokenizer{rest: list}
	words := make([]addressToken, 0, 8)
	comment := ""
	for len(p.mailboxes) < maxAddresses && len(words) < maxAddresses {
		token := tokens.next()
		switch token.kind {
		case tokenWord, tokenQuoted:
			words = append(words, token)
			continue
		case tokenComment:
			comment = token.text
			continue
		case tokenAngle:
			p.addBracketed(words, comment, angleAddress(token.text))
		case tokenColon:
			// The words are a group's name, which is dropped.
		case tokenSeparator:
			p.addBare(words, comment)
		case tokenEnd:
			p.addBare(words, comment)
			return
		}
		words = words[:0]
		comment = ""
	}
}

func (p *addressListParser) add(name, address string) {
	p.mailboxes = append(p.mailboxes, Address{Name: name, Address: address})
}

// addBracketed adds an entry of the form Name <address>.
func (p *addressListParser) addBracketed(words []addressToken, comment, address string) {
	name := displayName(words)
	if name != "" && comment != "" { // whoever writes "Shop (EU)" means all of it as the name
		name += " (" + decodeHeader(comment, "") + ")"
	}
	if name != "" && p.lastHadNoAt {
		last := p.mailboxes[len(p.mailboxes)-1]
		p.mailboxes = p.mailboxes[:len(p.mailboxes)-1]
		name = last.Name + last.Address + ", " + name
	}
	if name != "" || address != "" {
		p.add(name, address)
	}
	p.lastHadNoAt = false
}

// addBare adds an entry that has no angle brackets. Its comment is its name, as in "a@example.com (Shop)".
func (p *addressListParser) addBare(words []addressToken, comment string) {
	p.lastHadNoAt = false
	if len(words) == 0 {
		return
	}
	commentName := decodeHeader(comment, "")
	countBefore := len(p.mailboxes)
	nameStart := 0
	for start := 0; start < len(words); {
		end, isAddress := addressEnd(words, start)
		if isAddress {
			name := cmp.Or(displayName(words[nameStart:start]), commentName)
			p.add(name, joinAddress(words[start:end]))
			nameStart = end
		}
		start = end
	}
	if len(p.mailboxes) == countBefore {
		p.addWithoutAt(words, commentName)
	}
}

// addWithoutAt adds an entry in which no plain word has an @.
func (p *addressListParser) addWithoutAt(words []addressToken, commentName string) {
	name := displayName(words)
	switch {
	case strings.Contains(name, "@") && !p.nested: // the sender quoted or encoded the whole mailbox
		inner := addressListParser{mailboxes: p.mailboxes, nested: true}
		inner.parse(name)
		p.mailboxes = inner.mailboxes
	case len(words) == 1 && name == words[0].text: // a local user, such as root
		p.add(commentName, name)
		p.lastHadNoAt = true
	case name != "":
		p.add(name, "")
		p.lastHadNoAt = true
	}
}
