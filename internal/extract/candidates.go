package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	minCodeLength = 4
	maxCodeLength = 32
	// maxJudged bounds the work on a mail of endless numbers or links: only so many are judged from each end.
	maxJudged = 200
)

// candidate is text that has the look of a code.
type candidate struct {
	span
	code  string // in ASCII, without spaces
	shape shape
}

// candidates returns what on the page could be a code, going by its look and the characters that touch it.
func (p *page) candidates() []candidate {
	var found []candidate
	for t := p.tokenFrom(0); t.code != ""; t = p.tokenFrom(t.end) {
		if p.isProse(t) {
			continue
		}
		t = p.joinGroups(t)
		if len(t.code) < minCodeLength || len(t.code) > maxCodeLength {
			continue
		}
		if t.shape = shapeOf(t.code); t.shape == notCode || t.shape.isLettersOnly() && !p.mayBeLetterCode(t) {
			continue
		}
		if _, crossedOut := spanAt(p.struck, t.start); !crossedOut && !isPartOfSomethingElse(p.text[:t.start], p.text[t.end:]) {
			found = appendBounded(found, t)
		}
	}
	return found
}

// appendBounded appends to a list that keeps its first and its latest items.
func appendBounded[T any](list []T, item T) []T {
	if len(list) == 3*maxJudged {
		list = append(list[:maxJudged], list[2*maxJudged:]...)
	}
	return append(list, item)
}

// isProse is a quick test for an ordinary word in the middle of a line.
func (p *page) isProse(t candidate) bool {
	if len(t.code) < 2 || !isLetter(t.code[0]) || t.end+1 >= len(p.text) || p.text[t.end] != ' ' || !isAlnum(p.text[t.end+1]) {
		return false
	}
	for i := 1; i < len(t.code); i++ {
		if !isLower(t.code[i]) {
			return false
		}
	}
	_, stressed := spanAt(p.stressed, t.start)
	return !stressed
}

// mayBeLetterCode keeps the ordinary words of a mail from being looked up.
func (p *page) mayBeLetterCode(c candidate) bool {
	if c.code == strings.ToUpper(c.code) || p.isStressed(c.span) {
		return true
	}
	return p.endsLine(c.end) && (c.shape == randomLetters || strings.Contains(c.code, "-") || p.startsLine(c.start))
}

// isStressed reports whether s stands out from the words around it.
func (p *page) isStressed(s span) bool {
	const quotes = 4
	if mark, ok := spanAt(p.stressed, s.start); ok {
		return mark.start >= s.start-quotes && mark.end <= s.end+quotes || p.isAlone(s)
	}
	return strings.ContainsRune("*`\"“«„[【「", lastRune(p.text[:s.start])) && strings.ContainsRune("*`\"”»“]】」", firstRune(p.text[s.end:]))
}

// tokenFrom returns the next run of letters, digits and inner hyphens outside a URL. Its code is "" at the end.
func (p *page) tokenFrom(offset int) candidate {
	for offset < len(p.text) {
		c, size := codeByte(p.text[offset:])
		if isAlnum(c) {
			return p.tokenAt(offset)
		}
		if c == ':' && strings.HasPrefix(p.text[offset:], "://") {
			size = urlLength(p.text[offset:])
		}
		offset += size
	}
	return candidate{span: span{offset, offset}}
}

func (p *page) tokenAt(start int) candidate {
	end, plain := start, true
	for i := start; i < len(p.text); {
		if isAlnum(p.text[i]) {
			// Bold digits start and end a token even where no space does.
			if i > start && len(p.stressed) > 0 && isDigit(p.text[i]) != isDigit(p.text[i-1]) && p.splitsAt(i) {
				break
			}
			i++
			end = i
			continue
		}
		c, size := codeByte(p.text[i:])
		if !isAlnum(c) && c != skipped && (c != '-' || i != end) {
			break
		}
		plain = plain && size == 1
		if i += size; isAlnum(c) {
			end = i
		}
	}
	t := candidate{span: span{start, end}, code: p.text[start:end]}
	if !plain {
		t.code = asciiCode(t.code)
	}
	return t
}

// splitsAt reports whether a stressed number starts or ends at the offset.
func (p *page) splitsAt(offset int) bool {
	mark, ok := spanAt(p.stressed, offset-when(!isDigit(p.text[offset]), 1))
	return ok && mark.end-mark.start >= minCodeLength && mark.end-mark.start <= maxCodeLength &&
		leadingDigits(p.text[mark.start:mark.end]) == mark.end-mark.start
}

// skipped is what codeByte makes of an invisible character.
const skipped = 0xFF

// codeByte returns the key that a person would press for the first character of s, or 0, and the character's size.
func codeByte(s string) (byte, int) {
	if s[0] < utf8.RuneSelf {
		return s[0], 1
	}
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case '！' <= r && r <= '～':
		return byte(r - '！' + '!'), size
	case '‐' <= r && r <= '–':
		return '-', size
	case r >= '٠' && unicode.IsDigit(r):
		// Unicode keeps each script's digits in order from zero, and only the mathematical sets adjoin.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + byte(r-zero)%10, size
	case isInvisible(r):
		return skipped, size
	}
	return 0, size
}

func asciiCode(s string) string {
	var code []byte
	for s != "" {
		c, size := codeByte(s)
		if c != skipped {
			code = append(code, c)
		}
		s = s[size:]
	}
	return string(code)
}

// isPartOfSomethingElse reports whether the text on each side shows a word, price, date, time, address or mask.
func isPartOfSomethingElse(before, after string) bool {
	left, right := lastRune(before), firstRune(after)
	beyondLeft := lastRune(before[:max(0, len(before)-utf8.RuneLen(left))])
	beyondRight := firstRune(after[min(len(after), utf8.RuneLen(right)):])
	sign := lastRune(strings.TrimRight(tail(before, 8), " \u00a0"))
	unit := firstRune(strings.TrimLeft(head(after, 8), " \u00a0"))
	switch {
	case isCased(left) || isCased(right):
		return true
	case strings.ContainsRune("#№©〒•…", sign) && (sign != '•' || beyondLeft == '•'), unicode.Is(unicode.Sc, sign), unicode.Is(unicode.Sc, unit), unit == '%':
		return true
	case strings.ContainsRune("+@/\\", left), strings.ContainsRune("@/\\", right):
		return true
	case strings.ContainsRune("=_&?", left) && isWordRune(beyondLeft), strings.ContainsRune("=_", right) && isWordRune(beyondRight):
		return true
	case sign == '*':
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
