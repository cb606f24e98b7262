package message

import "strings"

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
		return trimSpace(decodeHeader(words[0].content(), ""))
	}
	var name strings.Builder
	for _, word := range words {
		if word.spaced {
			name.WriteByte(' ')
		}
		name.WriteString(word.content())
	}
	return trimSpace(decodeHeader(name.String(), ""))
}
