package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// standsFree reports whether s is whole in itself. Stress may part it from a word that it touches.
func (p *page) standsFree(s span) bool {
	before, after := p.text[:s.start], p.text[s.end:]
	if isCased(lastRune(before)) || isCased(firstRune(after)) {
		mark, _ := spanAt(p.stressed, s.start)
		return mark == s
	}
	return !isPartOfSomethingElse(before, after)
}

// isPartOfSomethingElse reports whether the text on each side shows a price, date, time, address or mask.
func isPartOfSomethingElse(before, after string) bool {
	left, right := lastRune(before), firstRune(after)
	beyondLeft := lastRune(before[:max(0, len(before)-utf8.RuneLen(left))])
	beyondRight := firstRune(after[min(len(after), utf8.RuneLen(right)):])
	sign := lastRune(strings.TrimRight(tail(before, 8), " \u00a0"))
	unit := firstRune(strings.TrimLeft(head(after, 8), " \u00a0"))
	switch {
	case strings.ContainsRune("#№©〒•…", sign) && (sign != '•' || beyondLeft == '•'), unicode.Is(unicode.Sc, sign), unicode.Is(unicode.Sc, unit), unit == '%':
		return true
	case strings.ContainsRune("+@/\\", left), strings.ContainsRune("@/\\", right):
		return true
	case strings.ContainsRune("=_&?", left) && isWordRune(beyondLeft), strings.ContainsRune("=_", right) && isWordRune(beyondRight):
		return true
	case left == '*' || sign == '*' && strings.HasSuffix(before, "** "):
		return unit != '*'
	case strings.ContainsRune(".,:", left) && unicode.IsDigit(beyondLeft), left == '.' && isCased(beyondLeft):
		return true
	case right == '.' && (unicode.IsDigit(beyondRight) || unicode.IsLower(beyondRight)), right == ':' && (unicode.IsDigit(beyondRight) || beyondRight == '/'):
		return true
	case right == ',':
		// "1299,00" is a price, but a Chinese sentence may go on with ",5分钟".
		return leadingDigits(after[1:]) >= 2 && !isUnspaced(firstRune(after[1+leadingDigits(after[1:]):]))
	case left == ':':
		return isHostName(tail(before, 64))
	}
	return false
}

func isCased(r rune) bool { return unicode.IsLower(r) && r != 'º' || unicode.IsUpper(r) }

// isHostName reports whether the text ends in a host name and a colon, so that a port follows.
func isHostName(text string) bool {
	word := text[strings.LastIndexFunc(text, func(r rune) bool { return r <= ' ' })+1:]
	return strings.HasSuffix(word, "localhost:") || strings.Contains(word, ".") && !strings.Contains(word, "@") && isLower(word[len(word)-2])
}
