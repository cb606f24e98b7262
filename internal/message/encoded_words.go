package message

import (
	"encoding/base64"
	"strings"
)

// encodedWord is =?charset?encoding?text?= (RFC 2047).
type encodedWord struct {
	charset, text string
	base64        bool
	size          int // of the whole word as written
}

// decodeHeader turns a header's text into one line of valid UTF-8.
func decodeHeader(raw, bodyCharset string) string {
	text := decodeWords(raw, bodyCharset)
	if strings.IndexByte(text, '\r') < 0 && strings.IndexByte(text, '\n') < 0 {
		return text
	}
	text = strings.ReplaceAll(text, "\r\n", " ")
	text = strings.ReplaceAll(text, "\r", " ")
	return strings.ReplaceAll(text, "\n", " ")
}

// decodeWords, unlike mime.WordDecoder, joins neighbouring words as bytes, because senders split them in the middle of
// a character. It also accepts bad padding and escapes.
func decodeWords(raw, bodyCharset string) string {
	if !strings.Contains(raw, "=?") {
		return headerToUTF8(raw, bodyCharset)
	}
	var (
		out     strings.Builder
		pending []byte // neighbouring words, not yet converted from charset
		charset string
		carried string // base64 digits that belong with the next word
	)
	flush := func() {
		if len(pending) > 0 {
			out.WriteString(toUTF8(pending, charset))
			pending = pending[:0]
		}
	}
	afterWord := false
	for {
		before, word, found := nextWord(raw)
		if !found {
			break
		}
		raw = raw[len(before)+word.size:]
		if !afterWord || trimSpace(before) != "" { // RFC 2047 section 6.2: space between words is dropped
			flush()
			out.WriteString(headerToUTF8(before, bodyCharset))
		}
		afterWord = true
		if word.charset != charset {
			flush()
			charset = word.charset
		}
		word.text = carried + word.text
		carried = ""
		if next, ok := wordAt(strings.TrimLeft(raw, " \t\r\n")); ok && word.continuesIn(next) {
			wholeGroups := len(word.text) / 4 * 4
			carried = word.text[wholeGroups:]
			word.text = word.text[:wholeGroups]
		}
		pending = append(pending, word.bytes()...)
	}
	flush()
	out.WriteString(headerToUTF8(raw, bodyCharset))
	return out.String()
}

// nextWord finds the first encoded word in s.
func nextWord(s string) (before string, word encodedWord, found bool) {
	for pos := 0; ; pos += 2 {
		i := strings.Index(s[pos:], "=?")
		if i < 0 {
			return "", word, false
		}
		pos += i
		if word, found = wordAt(s[pos:]); found {
			return s[:pos], word, true
		}
	}
}

// wordAt reads the encoded word that s begins with, if it does.
func wordAt(s string) (encodedWord, bool) {
	rest, ok := strings.CutPrefix(s, "=?")
	if !ok {
		return encodedWord{}, false
	}
	charset, rest, _ := strings.Cut(rest, "?")
	if len(rest) < 2 || rest[1] != '?' || !strings.Contains("bBqQ", rest[:1]) {
		return encodedWord{}, false
	}
	// Some senders leave a question mark unescaped. Giving up at the next word keeps the search linear.
	text := rest[2:]
	for end := 0; ; end++ {
		i := strings.IndexByte(text[end:], '?')
		if i < 0 {
			return encodedWord{}, false
		}
		end += i
		if strings.HasPrefix(text[end:], "?=") {
			return encodedWord{
				charset: charsetName(charset),
				text:    text[:end],
				base64:  strings.EqualFold(rest[:1], "b"),
				size:    len(s) - len(text) + end + len("?="),
			}, true
		}
		if end > 0 && text[end-1] == '=' {
			return encodedWord{}, false
		}
	}
}

// continuesIn reports whether the sender cut one base64 text in two, leaving bits of the next byte at the end of w.
func (w encodedWord) continuesIn(next encodedWord) bool {
	if !w.base64 || !next.base64 || w.charset != next.charset || strings.HasSuffix(w.text, "=") {
		return false
	}
	_, err := base64.RawStdEncoding.Strict().DecodeString(w.text)
	return err != nil
}

func (w encodedWord) bytes() []byte {
	if w.base64 {
		return decodeBase64([]byte(w.text))
	}
	text := strings.ReplaceAll(w.text, "_", " ")
	return appendUnescaped(nil, []byte(text), '=')
}
