package shell

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// steers reports whether a character would move a terminal's cursor, start an escape sequence or reorder a line.
func steers(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Printable keeps text from a mail on one line of a terminal, as text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) {
			return ' '
		}
		return r
	}, text)
}

// PrintJSON indents JSON, and escapes what JSON allows in a string but a terminal would obey.
func PrintJSON(w io.Writer, encoded []byte) error {
	var indented, safe bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(encoded), "", "  "); err != nil {
		return err
	}
	for _, r := range indented.String() + "\n" {
		if r != '\n' && steers(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}

func printLine(w io.Writer, value string) error {
	_, err := fmt.Fprintln(w, Printable(value))
	return err
}
