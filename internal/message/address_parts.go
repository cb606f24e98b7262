package message

import (
	"slices"
	"strings"
)

// addressEnd finds the end of the run of joined words at start, and reports whether that run is an address.
func addressEnd(words []addressToken, start int) (end int, isAddress bool) {
	end = start + 1
	for end < len(words) && areJoined(words[end-1], words[end]) {
		end++
	}
	return end, slices.ContainsFunc(words[start:end], hasPlainAt)
}

// areJoined reports whether two words can be of one address, which may have space only around a dot or an @
// (RFC 5322 section 4.4).
func areJoined(first, second addressToken) bool {
	return !second.spaced ||
		strings.HasSuffix(first.text, "@") || first.text == "." ||
		second.text[0] == '@' || second.text[0] == '.'
}

// hasPlainAt reports whether a word has an @ that is neither quoted nor in an encoded word.
func hasPlainAt(word addressToken) bool {
	return word.kind == tokenWord && strings.Contains(word.text, "@") && !strings.HasSuffix(word.text, "?=")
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

// angleAddress returns the address in angle brackets, without comments, space or a source route.
func angleAddress(inside string) string {
	if !strings.ContainsAny(inside, " \t(:<") {
		return trimApostrophes(inside)
	}
	var words []addressToken
	tokens := addressTokenizer{rest: inside[strings.LastIndexByte(inside, '<')+1:]}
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
