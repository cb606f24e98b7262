package message

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/cention-sany/utf7"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// toUTF8 converts text from its declared charset. Text with no usable charset is UTF-8 if it is valid as such, and
// otherwise windows-1252. A byte order mark overrides both, as it does in a browser.
func toUTF8(text []byte, charset string) string {
	if isUTF8Already(text, charset) {
		return string(bytes.TrimPrefix(text, []byte(utf8BOM)))
	}
	decoded, _, err := transform.Bytes(charsetDecoder(charset), text)
	if err != nil {
		decoded = text
	}
	return strings.ToValidUTF8(string(decoded), "\uFFFD")
}

func isUTF8Already(text []byte, charset string) bool {
	enc, _ := lookupCharset(charset)
	return (enc == nil || enc == unicode.UTF8) && utf8.Valid(text)
}

func charsetDecoder(charset string) transform.Transformer {
	enc, _ := lookupCharset(charset)
	if enc == nil {
		enc = charmap.Windows1252
	}
	if strings.HasPrefix(charset, "utf-32") { // whose little-endian mark begins like UTF-16's
		return enc.NewDecoder()
	}
	return unicode.BOMOverride(enc.NewDecoder())
}

// lookupCharset takes a lower-case name. It returns no encoding for a name that says nothing about 8-bit bytes.
func lookupCharset(name string) (enc encoding.Encoding, known bool) {
	switch name {
	case "utf-8":
		return unicode.UTF8, true
	case "", "us-ascii", "ascii", "ansi_x3.4-1968", "unknown-8bit":
		return nil, true
	// Mailers use the following names, which neither index has.
	case "utf-7", "utf7", "unicode-1-1-utf-7":
		return utf7.UTF7, true
	case "utf-32":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM), true
	case "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), true
	case "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), true
	case "latin-1":
		return charmap.Windows1252, true
	case "cp874":
		return charmap.Windows874, true
	case "cp932":
		return japanese.ShiftJIS, true
	case "iso-2022-jp-1", "iso-2022-jp-2", "iso-2022-jp-ms", "cp50220", "cp50221":
		return japanese.ISO2022JP, true
	case "cp936":
		return simplifiedchinese.GBK, true
	case "cp949":
		return korean.EUCKR, true
	case "cp950":
		return traditionalchinese.Big5, true
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "_", "-")} {
		// The HTML index goes first because it reads a name as the superset that senders mean by it.
		if enc, err := htmlindex.Get(spelling); err == nil && enc != encoding.Replacement {
			return enc, true
		}
		if enc, err := ianaindex.IANA.Encoding(spelling); err == nil && enc != nil {
			return enc, true
		}
	}
	return nil, false
}

// charsetName takes a charset's name out of the quotes and stray text that senders put around it.
func charsetName(declared string) string {
	name := strings.TrimPrefix(strings.ToLower(declared), "charset=")
	name = strings.TrimLeft(name, `"' `)
	if end := strings.IndexFunc(name, endsCharsetName); end >= 0 {
		return name[:end]
	}
	return name
}

func endsCharsetName(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"';,*/>`, r)
}

// headerToUTF8 converts header text that is in no encoded word: it is UTF-8 (RFC 6532) if it is valid as such, and
// otherwise in the body's charset.
func headerToUTF8(text, bodyCharset string) string {
	if isASCII(text) && !hasEscape(text) {
		return text
	}
	bodyCharset = charsetName(bodyCharset)
	isISO2022 := hasEscape(text) && strings.HasPrefix(bodyCharset, "iso-2022")
	if utf8.ValidString(text) && !isISO2022 {
		return text
	}
	if strings.HasPrefix(bodyCharset, "utf") { // the text is not UTF-8, and no header is in UTF-16
		bodyCharset = ""
	}
	return toUTF8([]byte(text), bodyCharset)
}

// hasEscape reports whether s has the byte that switches character sets in the ISO 2022 family.
func hasEscape(s string) bool {
	return strings.IndexByte(s, 0x1b) >= 0
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
