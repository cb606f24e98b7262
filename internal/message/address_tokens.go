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

// addressTokenizer splits an address list (RFC 5322 section 3.4). It skips a quote or parenthesis that is never closed.
type addressTokenizer struct {
	rest string
	// Once a search for a closing character has failed it is not repeated, which keeps the time linear.
	unclosedQuote, unclosedComment bool
}

func (t *addressTokenizer) next() addressToken {
	spaced := false
	for t.rest != "" {
		token, size := t.tokenAt(t.rest)
		if size > 0 {
			t.rest = t.rest[size:]
			token.spaced = spaced
			return token
		}
		if isSpace(t.rest[0]) || t.rest[0] == '>' {
			spaced = true
		}
		t.rest = t.rest[1:]
	}
	return addressToken{kind: tokenEnd}
}

// tokenAt returns the token that s begins with and its size in s. The size is 0 if the first byte begins none.
func (t *addressTokenizer) tokenAt(s string) (token addressToken, size int) {
	switch s[0] {
	case ' ', '\t', '\r', '\n', '>':
		return addressToken{}, 0
	case ',', ';':
		return addressToken{kind: tokenSeparator}, 1
	case ':':
		return addressToken{kind: tokenColon}, 1
	case '<':
		end := angleEnd(s)
		return addressToken{kind: tokenAngle, text: s[1:end]}, end
	case '"':
		return t.quotedAt(s)
	case '(':
		return t.commentAt(s)
	}
	end := wordEnd(s)
	return addressToken{kind: tokenWord, text: s[:end]}, end
}

func (t *addressTokenizer) quotedAt(s string) (token addressToken, size int) {
	if !t.unclosedQuote {
		if end := closingQuote(s); end > 0 {
			return addressToken{kind: tokenQuoted, text: s[:end+1]}, end + 1
		}
	}
	t.unclosedQuote = true
	return addressToken{}, 0
}

func (t *addressTokenizer) commentAt(s string) (token addressToken, size int) {
	if !t.unclosedComment {
		if end := closingParenthesis(s); end > 0 {
			return addressToken{kind: tokenComment, text: s[1:end]}, end + 1
		}
	}
	t.unclosedComment = true
	return addressToken{}, 0
}

// angleEnd finds the closing bracket or, where that was left out, the comma after the address.
func angleEnd(s string) int {
	start := 1
	if strings.HasPrefix(s, `<"`) { // a quoted local part may hold a bracket or a comma
		quoteEnd := 1 + closingQuote(s[1:])
		if quoteEnd > 1 && strings.HasPrefix(s[quoteEnd+1:], "@") {
			start = quoteEnd + 1
		}
	}
	hasRoute := strings.HasPrefix(s, "<@") // RFC 5322 section 4.4: a source route has commas of its own
	seenAt := false
	for i := start; i < len(s); i++ {
		switch {
		case s[i] == '>', s[i] == ',' && seenAt && !hasRoute:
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
