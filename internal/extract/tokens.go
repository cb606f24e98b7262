package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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
		return '0' + digitValue(r), size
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
