package message

import "strings"

// signatureSeparator ends in a space, but is never joined to another line (RFC 3676 section 4.3).
const signatureSeparator = "-- "

// unflow joins the lines that a format=flowed sender wrapped (RFC 3676 section 4).
func unflow(text string, deleteSpace bool) string {
	var out strings.Builder
	out.Grow(len(text))
	// The line end after a wrapped line is written only if the next line does not continue it.
	pendingEnd := ""
	pendingDepth := 0
	for whole := range strings.Lines(text) {
		line := strings.TrimRight(whole, "\r\n")
		lineEnd := whole[len(line):]
		unquoted := strings.TrimLeft(line, ">")
		quoteDepth := len(line) - len(unquoted)
		content := strings.TrimPrefix(unquoted, " ")

		continues := pendingEnd != "" && quoteDepth == pendingDepth && content != signatureSeparator
		if !continues {
			out.WriteString(pendingEnd)
			if quoteDepth > 0 {
				out.WriteString(line[:len(line)-len(content)])
			}
		}

		wrapped := strings.HasSuffix(content, " ") && content != signatureSeparator
		if wrapped && deleteSpace {
			content = content[:len(content)-1]
		}
		out.WriteString(content)
		if wrapped {
			pendingEnd = lineEnd
			pendingDepth = quoteDepth
		} else {
			out.WriteString(lineEnd)
			pendingEnd = ""
		}
	}
	out.WriteString(pendingEnd)
	return out.String()
}
