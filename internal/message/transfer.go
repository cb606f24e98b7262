package message

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
)

// decodeBase64 ignores bytes outside the alphabet (RFC 2045 section 6.8) and starts afresh after padding, since some
// senders encode a body piece by piece.
func decodeBase64(encoded []byte) []byte {
	out := make([]byte, base64.RawStdEncoding.DecodedLen(len(encoded)))
	if n, err := base64.StdEncoding.Decode(out, encoded); err == nil {
		return out[:n]
	}
	out = out[:0]
	var digits []byte
	for piece := range bytes.SplitSeq(encoded, []byte("=")) {
		digits = digits[:0]
		for _, c := range piece {
			if base64Digits[c] == 1 {
				digits = append(digits, c)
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
			digits += int(base64Digits[c])
		}
		size += base64.RawStdEncoding.DecodedLen(digits)
	}
	return size
}

// base64Digits is 1 for each byte in the alphabet.
var base64Digits = func() (table [256]byte) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		table[c] = 1
	}
	return table
}()

// decodeQuotedPrintable keeps whatever is not a valid escape (RFC 2045 section 6.7). mime/quotedprintable would stop
// at a control character or a line of over 4 kB, and lose the rest.
func decodeQuotedPrintable(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	for pos := 0; pos < len(encoded); {
		line, next := lineAt(encoded, pos)
		for len(line) > 0 && isBlank(line[len(line)-1]) {
			line = line[:len(line)-1]
		}
		if unbroken, soft := bytes.CutSuffix(line, []byte("=")); soft {
			out = appendUnescaped(out, unbroken, '=')
		} else {
			out = appendUnescaped(out, encoded[pos:next], '=')
		}
		pos = next
	}
	return out
}

// appendUnescaped appends text, with each marker that two hex digits follow turned into the byte that they spell.
func appendUnescaped(out, text []byte, marker byte) []byte {
	for {
		i := bytes.IndexByte(text, marker)
		if i < 0 || i+3 > len(text) {
			return append(out, text...)
		}
		var value [1]byte
		if _, err := hex.Decode(value[:], text[i+1:i+3]); err == nil {
			out, text = append(append(out, text[:i]...), value[0]), text[i+3:]
		} else {
			out, text = append(out, text[:i+1]...), text[i+1:]
		}
	}
}

// decodeUU decodes the lines between "begin" and "end". Each starts with its length; every byte holds six bits.
func decodeUU(encoded []byte) []byte {
	var out []byte
	begun := false
	for line := range bytes.Lines(encoded) {
		line = bytes.TrimRight(line, "\r\n")
		switch {
		case !begun:
			begun = bytes.HasPrefix(line, []byte("begin "))
		case string(line) == "end":
			return out
		case len(line) > 0:
			end := len(out) + int((line[0]-' ')&63)
			for i := 1; i < len(line) && len(out) < end; i += 4 {
				var group [4]byte
				for j, c := range line[i:min(i+4, len(line))] {
					group[j] = (c - ' ') & 63
				}
				out = append(out, group[0]<<2|group[1]>>4, group[1]<<4|group[2]>>2, group[2]<<6|group[3])
			}
			out = out[:min(end, len(out))]
		}
	}
	return out
}
