package message

import (
	"strconv"
	"strings"
)

// maxParams leaves room for a long name in many RFC 2231 pieces.
const maxParams = 100

// mediaType is a Content-Type or Content-Disposition value.
type mediaType struct {
	name   string // in lower case
	params []mediaParam
}

type mediaParam struct{ key, value string }

// parseMediaType reads what it can. mime.ParseMediaType refuses too much that senders write: unquoted spaces,
// duplicates, missing semicolons, stray text, and RFC 2231 values in any charset but UTF-8.
func parseMediaType(s string) mediaType {
	end := strings.IndexAny(s, "; \t(,")
	if end < 0 {
		end = len(s)
	}
	if strings.Contains(s[:end], "=") { // parameters only
		end = 0
	}
	media := mediaType{name: strings.ToLower(strings.Trim(s[:end], `"'`))}
	for rest := s[end:]; len(media.params) < maxParams; {
		key, after, found := strings.Cut(rest, "=")
		if !found {
			break
		}
		key = trimSpace(key)
		param := mediaParam{key: strings.ToLower(key[strings.LastIndexAny(key, "; \t,)")+1:])}
		param.value, rest = cutParamValue(param.key, trimSpace(after))
		media.params = append(media.params, param)
	}
	return media
}

func cutParamValue(key, s string) (value, rest string) {
	if strings.HasPrefix(s, `"`) {
		if end := closingQuote(s); end > 0 {
			return unquote(s[1:end]), s[end+1:]
		}
		s = s[1:]
	}
	value, rest, _ = strings.Cut(s, ";")
	// A file's name may hold anything. After any other value, a space may begin a comment or the next parameter.
	if i := strings.IndexAny(value, " \t"); i > 0 && !strings.Contains(key, "name") && strings.ContainsAny(value[i:], "(=") {
		value, rest = value[:i], s[i:]
	}
	return strings.TrimSuffix(trimSpace(value), `"`), rest
}

// boundary returns "" unless the type is a multipart that declares one.
func (m mediaType) boundary() string {
	if !strings.HasPrefix(m.name, "multipart/") || !isTypeName(m.name) {
		return ""
	}
	return strings.TrimRight(m.param("boundary"), " \t")
}

// param returns the first value given for key. One that is spelled as in RFC 2231 wins, and comes back as UTF-8.
func (m mediaType) param(key string) string {
	if value := m.extendedParam(key); value != "" {
		return value
	}
	value, _ := m.lookup(key)
	return value
}

// extendedParam joins the pieces as bytes before converting them, since a character may be split between two.
func (m mediaType) extendedParam(key string) string {
	if !m.hasExtended() {
		return ""
	}
	var joined []byte
	charset := ""
	add := func(piece string, escaped bool) {
		if !escaped {
			joined = append(joined, piece...)
			return
		}
		if fields := strings.SplitN(piece, "'", 3); len(fields) == 3 && joined == nil { // charset'language'text
			charset, piece = charsetName(fields[0]), fields[2]
		}
		joined = appendUnescaped(joined, []byte(piece), '%')
	}
	if whole, ok := m.lookup(key + "*"); ok {
		add(whole, true)
		return toUTF8(joined, charset)
	}
	for i := range len(m.params) + 1 { // some senders count from 1
		numbered := key + "*" + strconv.Itoa(i)
		if piece, ok := m.lookup(numbered + "*"); ok {
			add(piece, true)
		} else if piece, ok := m.lookup(numbered); ok {
			add(piece, false)
		}
	}
	return toUTF8(joined, charset)
}

func (m mediaType) hasExtended() bool {
	for _, p := range m.params {
		if strings.Contains(p.key, "*") {
			return true
		}
	}
	return false
}

func (m mediaType) lookup(key string) (string, bool) {
	for _, p := range m.params {
		if p.key == key {
			return p.value, true
		}
	}
	return "", false
}

// isTypeName reports whether s is type/subtype, and so is safe to send on in an HTTP header.
func isTypeName(s string) bool {
	kind, subtype, _ := strings.Cut(s, "/")
	return isTypeToken(kind) && isTypeToken(subtype)
}

func isTypeToken(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("!#$&^_.+-", r) // RFC 6838 section 4.2
	})
}
