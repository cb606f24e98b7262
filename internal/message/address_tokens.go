package message

import "strings"

type tokenKind int

const (
	tokenEnd       tokenKind = iota
	tokenWord                // an atom, an encoded word or a bare address
	tokenQuoted              // its text includes the quotes
	tokenComment             // its text is what the parentheses hold
	tokenAngle               // its text is what the angle brackets hold
	tokenColon               // ends a group's name
	tokenSeparator           // a comma or a semicolon
)

type addressToken struct {
	kind   tokenKind
	text   string
	spaced bool // white space came before it
}

// content is the token's text as part of a name.
func (t addressToken) content() string {
	if t.kind == tokenQuoted {
		return unquote(t.text[1 : len(t.text)-1])
	}
	return t.text
}

// addressTokens splits an address list (RFC 5322 section 3.4). A quote or parenthesis that is never closed is skipped.
type addressTokens struct {
	rest                           string
	unclosedQuote, unclosedComment bool // remembered so that the search for a close is made once
}

func (t *addressTokens) next() addressToken {
	for spaced := false; t.rest != ""; t.rest = t.rest[1:] {
		switch s := t.rest; s[0] {
		case ' ', '\t', '\r', '\n', '>':
			spaced = true
		case ',', ';':
			return t.take(tokenSeparator, "", 1, spaced)
		case ':':
			return t.take(tokenColon, "", 1, spaced)
		case '<':
			end := angleEnd(s)
			return t.take(tokenAngle, s[1:end], end, spaced)
		case '"':
			if !t.unclosedQuote {
				if end := closingQuote(s); end > 0 {
					return t.take(tokenQuoted, s[:end+1], end+1, spaced)
				}
				t.unclosedQuote = true
			}
		case '(':
			if !t.unclosedComment {
				if end := closingParenthesis(s); end > 0 {
					return t.take(tokenComment, s[1:end], end+1, spaced)
				}
				t.unclosedComment = true
			}
		default:
			end := wordEnd(s)
			return t.take(tokenWord, s[:end], end, spaced)
		}
	}
	return addressToken{}
}

func (t *addressTokens) take(kind tokenKind, text string, size int, spaced bool) addressToken {
	t.rest = t.rest[size:]
	return addressToken{kind, text, spaced}
}

// angleEnd finds the closing bracket or, where that was left out, the comma after the address.
func angleEnd(s string) int {
	seenAt := false
	for i := 1; i < len(s); i++ {
		switch {
		case i == 1 && s[i] == '"':
			if end := i + closingQuote(s[i:]); end > i && strings.HasPrefix(s[end+1:], "@") {
				i = end
			}
		case s[i] == '>', s[i] == ',' && seenAt && s[1] != '@':
			return i
		case s[i] == '@':
			seenAt = true
		}
	}
	return len(s)
}

func wordEnd(s string) int {
	if word, ok := wordAt(s); ok {
		return word.size
	}
	inLiteral := false // as in user@[IPv6:::1]
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '[':
			inLiteral = s[i-1] == '@'
		case ':':
			if !inLiteral {
				return i
			}
		case ' ', '\t', '\r', '\n', ',', ';', '<', '>', '"', '(':
			return i
		}
	}
	return len(s)
}

// closingQuote finds the end of the quoted string that s begins with, or returns -1.
func closingQuote(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

// closingParenthesis finds the end of the comment that s begins with, or returns -1.
func closingParenthesis(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// unquote undoes the escapes that a quoted string needs. Other backslashes stay: they are usually a Windows path's.
func unquote(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(`\"'(),`, s[i+1]) >= 0 {
			i++
		}
		out = append(out, s[i])
	}
	return string(out)
}
