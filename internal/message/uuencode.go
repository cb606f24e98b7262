package message

import "bytes"

// decodeUU decodes the lines between "begin" and "end".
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
			out = appendUULine(out, line)
		}
	}
	return out
}

// appendUULine decodes one line: its decoded length, then groups of four characters that hold three bytes each.
func appendUULine(out, line []byte) []byte {
	end := len(out) + int(uuBits(line[0]))
	for i := 1; i < len(line) && len(out) < end; i += 4 {
		var group [4]byte
		for j, c := range line[i:min(i+4, len(line))] {
			group[j] = uuBits(c)
		}
		out = append(out, group[0]<<2|group[1]>>4, group[1]<<4|group[2]>>2, group[2]<<6|group[3])
	}
	return out[:min(end, len(out))]
}

// uuBits returns the six bits that a character stands for.
func uuBits(c byte) byte {
	return (c - ' ') & 0b11_1111
}
