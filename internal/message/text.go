package message

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/transform"
)

const (
	// Text can grow threefold on its way to UTF-8. A mail's bodies are cut where together they pass both this and
	// the size of the mail, so that no mail takes much more memory than the largest does.
	maxTextBytes = 48 << 20

	// Text that is longer is measured before it is converted, since a buffer that grows takes twice its size.
	longText = 1 << 20
)

// Text returns the part's content as valid UTF-8.
func (p *Part) Text() string {
	text, _ := p.textUpTo(max(maxTextBytes, len(p.body)))
	return text
}

// textUpTo is Text, but stops converting a long text at limit bytes.
func (p *Part) textUpTo(limit int) (text string, cut bool) {
	content := p.Bytes()
	charset := p.Charset
	if enc, _ := lookupCharset(charset); enc == nil && p.ContentType == textHTML {
		charset = metaCharset(content)
	}
	if isUTF8Already(content, charset) {
		// No copy is needed, since Parse requires that the mail's bytes never change.
		content = bytes.TrimPrefix(content, []byte(utf8BOM))
		return unsafe.String(unsafe.SliceData(content), len(content)), false
	}
	if len(content) <= longText && len(content) <= limit {
		return toUTF8(content, charset), false
	}
	return convertUpTo(content, charset, limit)
}

func convertUpTo(content []byte, charset string, limit int) (text string, cut bool) {
	convert := func(w io.Writer, limit int) int {
		converted := transform.NewReader(bytes.NewReader(content), charsetDecoder(charset))
		written, _ := io.CopyN(w, converted, int64(limit)) // an error only means that there was less
		return int(written)
	}
	size := convert(io.Discard, limit+1)
	var out strings.Builder
	out.Grow(size)
	convert(&out, min(size, limit))
	text = out.String()
	if size > limit {
		text = withoutPartialRune(text)
	}
	return strings.ToValidUTF8(text, "\uFFFD"), size > limit
}

// withoutPartialRune drops the start of a character that has been cut off.
func withoutPartialRune(text string) string {
	for range utf8.UTFMax - 1 {
		if r, size := utf8.DecodeLastRuneInString(text); r == utf8.RuneError && size == 1 {
			text = text[:len(text)-1]
		}
	}
	return text
}

// bodyReader turns a mail's body parts into text, within the limit.
type bodyReader struct {
	bytesLeft int
	warnings  *warnings
}

func (r *bodyReader) join(parts []*Part) string {
	texts := make([]string, 0, 4)
	for _, p := range parts {
		text, cut := p.textUpTo(max(r.bytesLeft, 0))
		r.bytesLeft -= len(text)
		if cut {
			r.warnings.add("The text grows to over %d MB as UTF-8; the rest is only in the mail's source.", maxTextBytes>>20)
		}
		if p.ContentType == textPlain && strings.EqualFold(p.media.param("format"), "flowed") {
			deleteSpace := strings.EqualFold(p.media.param("delsp"), "yes")
			text = unflow(text, deleteSpace)
		}
		if len(parts) == 1 || trimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\r\n")
}
