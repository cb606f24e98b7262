package extract

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// nextToken returns the next run of letters, digits and inner hyphens outside a URL. Its code is "" at the end.
func (s scanner) nextToken(offset int) candidate {
	for offset < len(s.Text) {
		key, size := typedKey(s.Text[offset:])
		if chars.IsAlnum(key) {
			return s.tokenAt(offset)
		}
		if key == ':' && strings.HasPrefix(s.Text[offset:], "://") {
			size = weburl.Length(s.Text[offset:])
		}
		offset += size
	}
	return candidate{Span: span(offset, offset)}
}

func (s scanner) tokenAt(start int) candidate {
	text := s.Text
	end := start
	isASCII := true
	for i := start; i < len(text); {
		if chars.IsAlnum(text[i]) {
			if i > start && len(s.Emphasized) > 0 && s.isEdgeOfEmphasizedNumber(i) {
				break
			}
			i++
			end = i
			continue
		}
		key, size := typedKey(text[i:])
		isSingleHyphen := key == '-' && i == end
		if !chars.IsAlnum(key) && key != invisibleKey && !isSingleHyphen {
			break
		}
		if size > 1 {
			isASCII = false
		}
		i += size
		if chars.IsAlnum(key) {
			end = i
		}
	}
	token := candidate{Span: span(start, end), code: text[start:end]}
	if !isASCII {
		token.code = typedKeys(token.code)
	}
	return token
}

// isEdgeOfEmphasizedNumber reports whether bold digits start or end at the offset. They are a token even where no
// space sets them apart.
func (s scanner) isEdgeOfEmphasizedNumber(offset int) bool {
	startsNumber := chars.IsDigit(s.Text[offset])
	if startsNumber == chars.IsDigit(s.Text[offset-1]) {
		return false
	}
	if !startsNumber {
		offset--
	}
	emphasis, ok := s.Emphasized.At(offset)
	number := s.Slice(emphasis)
	return ok && minCodeLength <= len(number) && len(number) <= maxCodeLength && isNumber(number)
}

// What typedKey returns for a character that has no key.
const (
	noKey        = 0
	invisibleKey = 0xFF
)

// typedKey returns the key that a person would press for the first character of text, and the character's size.
func typedKey(text string) (key byte, size int) {
	if text[0] < utf8.RuneSelf {
		return text[0], 1
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case '！' <= r && r <= '～': // full-width ASCII
		return byte(r - '！' + '!'), size
	case '‐' <= r && r <= '–': // hyphens and short dashes
		return '-', size
	case r >= '٠' && unicode.IsDigit(r):
		return '0' + digitValue(r), size
	case chars.IsInvisible(r):
		return invisibleKey, size
	}
	return noKey, size
}

func typedKeys(text string) string {
	var keys []byte
	for text != "" {
		key, size := typedKey(text)
		if key != invisibleKey {
			keys = append(keys, key)
		}
		text = text[size:]
	}
	return string(keys)
}

// digitValue relies on each of Unicode's ranges of digits being whole sets in order from zero.
func digitValue(digit rune) byte {
	for _, digits := range unicode.Nd.R16 {
		if digit <= rune(digits.Hi) {
			return byte(digit-rune(digits.Lo)) % 10
		}
	}
	wide := unicode.Nd.R32
	i := sort.Search(len(wide), func(i int) bool { return uint32(digit) <= wide[i].Hi })
	return byte(uint32(digit)-wide[i].Lo) % 10
}
