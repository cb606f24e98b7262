package message

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
)

// transferDecoder returns no function for an encoding that leaves the bytes as they are.
func transferDecoder(encoding string) (decode func([]byte) []byte, known bool) {
	switch encoding {
	case "base64":
		return decodeBase64, true
	case "quoted-printable":
		return decodeQuotedPrintable, true
	case "x-uuencode", "uuencode", "x-uue":
		return decodeUU, true
	case "", "7bit", "8bit", "binary":
		return nil, true
	}
	return nil, false
}

// decodeBase64 ignores bytes outside the alphabet (RFC 2045 section 6.8) and starts again after padding, since some
// senders encode a body piece by piece.
func decodeBase64(encoded []byte) []byte {
	out := make([]byte, base64.RawStdEncoding.DecodedLen(len(encoded)))
	if n, err := base64.StdEncoding.Decode(out, encoded); err == nil {
		return out[:n]
	}
	out = out[:0]
	const digitsAtOnce = 4096
	var digits []byte
	for piece := range bytes.SplitSeq(encoded, []byte("=")) {
		digits = digits[:0]
		for _, c := range piece {
			if isBase64Digit[c] {
				digits = append(digits, c)
			}
			if len(digits) == digitsAtOnce {
				out, _ = base64.RawStdEncoding.AppendDecode(out, digits)
				digits = digits[:0]
			}
		}
		if len(digits)%4 == 1 { // too few bits for a byte
			digits = digits[:len(digits)-1]
		}
		out, _ = base64.RawStdEncoding.AppendDecode(out, digits) // cannot fail on whole digits
	}
	return out
}

// base64Size is len(decodeBase64(encoded)), without the memory.
func base64Size(encoded []byte) int {
	size := 0
	for piece := range bytes.SplitSeq(encoded, []byte("=")) {
		digits := 0
		for _, c := range piece {
			if isBase64Digit[c] {
				digits++
			}
		}
		size += base64.RawStdEncoding.DecodedLen(digits)
	}
	return size
}

var isBase64Digit = func() (table [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		table[c] = true
	}
	return table
}()

// decodeQuotedPrintable keeps whatever is not a valid escape (RFC 2045 section 6.7). mime/quotedprintable would stop
// at a control character or a line of over 4 kB, and lose the rest.
func decodeQuotedPrintable(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	for pos := 0; pos < len(encoded); {
		line, next := lineAt(encoded, pos)
		line = bytes.TrimRight(line, " \t")
		if text, softBreak := bytes.CutSuffix(line, []byte("=")); softBreak {
			out = appendUnescaped(out, text, '=')
		} else {
			out = appendUnescaped(out, encoded[pos:next], '=')
		}
		pos = next
	}
	return out
}

// quotedPrintableSize is len(decodeQuotedPrintable(encoded)), in the memory of one line.
func quotedPrintableSize(encoded []byte) int {
	size := 0
	for line := range bytes.Lines(encoded) {
		size += len(decodeQuotedPrintable(line))
	}
	return size
}

// appendUnescaped appends text, with each escape (the marker and two hex digits) turned into its byte.
func appendUnescaped(out, text []byte, marker byte) []byte {
	for {
		i := bytes.IndexByte(text, marker)
		if i < 0 || i+3 > len(text) {
			return append(out, text...)
		}
		var value [1]byte
		if _, err := hex.Decode(value[:], text[i+1:i+3]); err == nil {
			out = append(out, text[:i]...)
			out = append(out, value[0])
			text = text[i+3:]
		} else {
			out = append(out, text[:i+1]...)
			text = text[i+1:]
		}
	}
}
