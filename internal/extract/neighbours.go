package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

// standsApart reports whether the token is not a piece of something longer. Emphasis may set it apart from a word
// that it touches.
func (s scanner) standsApart(token page.Span) bool {
	before := s.Text[:token.Start]
	after := s.Text[token.End:]
	if isCased(chars.Last(before)) || isCased(chars.First(after)) {
		emphasis, _ := s.Emphasized.At(token.Start)
		return emphasis == token
	}
	return !neighboursOf(before, after).showOtherValue()
}

// neighbours is the characters on each side of a token.
type neighbours struct {
	before, after           string
	left, right             rune // those that touch it
	secondLeft, secondRight rune
	sign, unit              rune // the nearest that are not spaces
}

func neighboursOf(before, after string) neighbours {
	const spaces, maxSpaceBytes = " \u00a0", 8
	n := neighbours{before: before, after: after, left: chars.Last(before), right: chars.First(after)}
	n.secondLeft = chars.Last(before[:max(0, len(before)-utf8.RuneLen(n.left))])
	n.secondRight = chars.First(after[min(len(after), utf8.RuneLen(n.right)):])
	n.sign = chars.Last(strings.TrimRight(chars.Tail(before, maxSpaceBytes), spaces))
	n.unit = chars.First(strings.TrimLeft(chars.Head(after, maxSpaceBytes), spaces))
	return n
}

// showOtherValue reports whether the token is part of a price, date, time, address or masked number.
func (n neighbours) showOtherValue() bool {
	switch {
	case n.showSignOrUnit(), n.showAddress(), n.sign == '{' && n.unit == '}':
		return true
	case n.left == '*' || strings.HasSuffix(n.before, "** "):
		return n.unit != '*' // Stars on both sides are emphasis; on one side they are a mask.
	case n.continueOnLeft(), n.continueOnRight():
		return true
	case n.right == ',':
		// "1299,00" is a price, but a Chinese sentence may go on with ",5分钟".
		rest := n.after[len(","):]
		decimals := chars.LeadingDigits(rest)
		return decimals >= 2 && !chars.IsUnspaced(chars.First(rest[decimals:]))
	case n.left == ':':
		return endsInHostName(n.before)
	}
	return false
}

func (n neighbours) showSignOrUnit() bool {
	isMask := n.sign == '…' || n.sign == '•' && n.secondLeft == '•'
	isPrice := unicode.Is(unicode.Sc, n.sign) || unicode.Is(unicode.Sc, n.unit)
	return isMask || isPrice || n.unit == '%' || strings.ContainsRune("#№©〒", n.sign)
}

// showAddress tells a piece of a phone number, mail address, path or query.
func (n neighbours) showAddress() bool {
	return strings.ContainsRune(`+@/\`, n.left) || strings.ContainsRune(`@/\`, n.right) ||
		strings.ContainsRune("=_&?", n.left) && chars.IsLetterOrDigit(n.secondLeft) ||
		strings.ContainsRune("=_", n.right) && chars.IsLetterOrDigit(n.secondRight)
}

// continueOnLeft tells the end of a decimal number, a time or a dotted name.
func (n neighbours) continueOnLeft() bool {
	return strings.ContainsRune(".,:", n.left) && unicode.IsDigit(n.secondLeft) ||
		n.left == '.' && isCased(n.secondLeft)
}

// continueOnRight tells the start of a decimal number, a time, a dotted name or a URL.
func (n neighbours) continueOnRight() bool {
	switch n.right {
	case '.':
		return unicode.IsDigit(n.secondRight) || unicode.IsLower(n.secondRight)
	case ':':
		return unicode.IsDigit(n.secondRight) || n.secondRight == '/'
	}
	return false
}

// isCased leaves out the ordinal sign of "Nº", which Unicode may count as a letter.
func isCased(r rune) bool { return unicode.IsLower(r) && r != 'º' || unicode.IsUpper(r) }

// endsInHostName reports whether the text ends in a host name and a colon, so that a port follows.
func endsInHostName(text string) bool {
	const maxHostBytes = 64
	text = chars.Tail(text, maxHostBytes)
	word := text[strings.LastIndexFunc(text, func(r rune) bool { return r <= ' ' })+1:]
	if strings.HasSuffix(word, "localhost:") {
		return true
	}
	return strings.Contains(word, ".") && !strings.Contains(word, "@") && chars.IsLower(word[len(word)-2])
}
