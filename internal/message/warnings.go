package message

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const (
	maxWarnings   = 20
	maxLineLength = 998 // RFC 5322 section 2.1.1
)

// warnings is what a stricter server might refuse in a mail, or another reader might show differently.
type warnings []string

func (w *warnings) add(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if len(*w) < maxWarnings && !slices.Contains(*w, text) {
		*w = append(*w, text)
	}
}

func (w *warnings) checkHeader(block fieldBlock) {
	switch {
	case len(block.headers) == 0:
		w.add("The mail has no header block.")
	case block.malformed:
		w.add("The header has a line that is not a field, or no blank line before the body.")
	}
	if block.truncated {
		w.add("The header has more than %d fields or 2 MB, or a field of over 1 MB; "+
			"the rest is only in the mail's source.", maxMailFields)
	}
}

func (w *warnings) checkParts(root *Part) {
	for p := range root.All() {
		if i := slices.IndexFunc(p.Headers, has8BitText); i >= 0 {
			w.add("The %.60s header has raw 8-bit text, which needs SMTPUTF8 or RFC 2047 encoding.", p.Headers[i].Name)
		}
		if _, known := lookupCharset(p.Charset); !known && p.Charset != "binary" {
			w.add("The charset %.60q is unknown; the text is read as UTF-8 or windows-1252.", p.Charset)
		}
		if _, known := transferDecoder(p.Encoding); !known {
			w.add("The transfer encoding %.60q is unknown; the content is left as it was sent.", p.Encoding)
		}
		if p.media.name != "" && !isTypeName(p.media.name) {
			w.add("The content type %.60q is malformed; the content is read as plain text.", p.media.name)
		}
		w.checkOpaque(p)
		if p.isMultipart() && len(p.Children) == 0 {
			w.add("A multipart could not be split at a boundary; its content is shown as text.")
		}
	}
}

// checkOpaque says why a part that holds a whole signed or encrypted mail shows no text.
func (w *warnings) checkOpaque(p *Part) {
	const outcome = "so its text, code and links cannot be read."
	switch p.ContentType {
	case "application/pkcs7-mime", "application/x-pkcs7-mime":
		switch strings.ToLower(p.media.param("smime-type")) { // RFC 8551 section 3.2.2
		case "certs-only":
		case "signed-data":
			w.add("The content is inside an opaque S/MIME signature, %s Sign it as multipart/signed.", outcome)
		case "enveloped-data", "authenveloped-data":
			w.add("The content is encrypted with S/MIME, %s", outcome)
		default:
			w.add("The content is encrypted, signed or compressed as opaque S/MIME, %s", outcome)
		}
	case "application/pgp-encrypted": // RFC 3156 section 4
		w.add("The content is encrypted with PGP, %s", outcome)
	}
}

// checkInlinePGP is checkOpaque for a text body that is PGP armor (RFC 9580 section 6.2).
func (w *warnings) checkInlinePGP(text string) {
	if strings.HasPrefix(strings.TrimSpace(text), "-----BEGIN PGP MESSAGE-----") {
		w.add("The text is encrypted with PGP, so its code and links cannot be read.")
	}
}

func has8BitText(h Header) bool { return !isASCII(h.Raw) }

func (w *warnings) checkLines(raw []byte, root *Part) {
	for p := range root.All() {
		if p.Encoding == "binary" { // RFC 3030: such content has no lines
			return
		}
	}
	longest := 0
	var bareLF, bareCR, doubledCR bool
	for pos := 0; pos < len(raw); {
		line, next := lineAt(raw, pos)
		lineEnd := raw[pos+len(line) : next]
		longest = max(longest, len(line))
		bareLF = bareLF || string(lineEnd) == "\n"
		bareCR = bareCR || bytes.IndexByte(line, '\r') >= 0
		doubledCR = doubledCR || len(lineEnd) > len("\r\n")
		pos = next
	}
	if longest > maxLineLength {
		w.add("A line is %d bytes long; servers may refuse or break lines over %d.", longest, maxLineLength)
	}
	if bareLF {
		w.add("Some lines end in a bare LF; servers may refuse any line end but CRLF.")
	}
	if bareCR {
		w.add("Some lines end in a bare CR; servers may refuse any line end but CRLF.")
	}
	if doubledCR {
		w.add("Some lines end in CR CR LF; servers may refuse any line end but CRLF.")
	}
}
