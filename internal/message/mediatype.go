package message

import "strings"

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
	rest := s[end:]
	for len(media.params) < maxParams {
		beforeEquals, afterEquals, found := strings.Cut(rest, "=")
		if !found {
			break
		}
		param := mediaParam{key: paramKey(beforeEquals)}
		param.value, rest = cutParamValue(param.key, trimSpace(afterEquals))
		media.params = append(media.params, param)
	}
	return media
}

// paramKey returns the last word of the text before an equals sign.
func paramKey(text string) string {
	text = trimSpace(text)
	start := strings.LastIndexAny(text, "; \t,)") + 1
	return strings.ToLower(text[start:])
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
	isFilename := strings.Contains(key, "name")
	space := strings.IndexAny(value, " \t")
	if !isFilename && space > 0 && strings.ContainsAny(value[space:], "(=") {
		value = value[:space]
		rest = s[space:]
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
	mainType, subtype, _ := strings.Cut(s, "/")
	return isTypeToken(mainType) && isTypeToken(subtype)
}

// isTypeToken follows RFC 6838 section 4.2, in lower case.
func isTypeToken(s string) bool {
	isRefused := func(r rune) bool {
		isLetterOrDigit := 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
		return !isLetterOrDigit && !strings.ContainsRune("!#$&^_.+-", r)
	}
	return s != "" && !strings.ContainsFunc(s, isRefused)
}
