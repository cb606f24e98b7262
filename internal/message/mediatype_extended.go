package message

import (
	"slices"
	"strconv"
	"strings"
)

// extendedParam returns a parameter that is written as in RFC 2231, such as key*=… or key*0*=…; key*1=…, or "".
func (m mediaType) extendedParam(key string) string {
	if !slices.ContainsFunc(m.params, mediaParam.isExtended) {
		return ""
	}
	var value extendedValue
	if whole, ok := m.lookup(key + "*"); ok {
		value.addEscaped(whole)
		return toUTF8(value.bytes, value.charset)
	}
	for i := range len(m.params) + 1 { // some senders count from 1
		numbered := key + "*" + strconv.Itoa(i)
		if piece, ok := m.lookup(numbered + "*"); ok {
			value.addEscaped(piece)
		} else if piece, ok := m.lookup(numbered); ok {
			value.bytes = append(value.bytes, piece...)
		}
	}
	return toUTF8(value.bytes, value.charset)
}

func (p mediaParam) isExtended() bool {
	return strings.Contains(p.key, "*")
}

// extendedValue joins the pieces as bytes before they are converted, since a character may be split between two.
type extendedValue struct {
	bytes   []byte
	charset string
}

// addEscaped adds a piece that has percent escapes. The first piece may have the form charset'language'text.
func (v *extendedValue) addEscaped(piece string) {
	fields := strings.SplitN(piece, "'", 3)
	if len(fields) == 3 && len(v.bytes) == 0 {
		v.charset = charsetName(fields[0])
		piece = fields[2]
	}
	v.bytes = appendUnescaped(v.bytes, []byte(piece), '%')
}
