package shell

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// isTerminalControl reports whether a character would move the cursor, start an escape sequence or reorder a line.
func isTerminalControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// printable replaces control characters with spaces, so that text from a mail stays on one line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if isTerminalControl(r) {
			return ' '
		}
		return r
	}, text)
}

// printableLines is printable for a mail's text, whose lines and tabs stay. Each line ends in a line feed.
func printableLines(text string) string {
	var safe strings.Builder
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		safe.WriteString(joinCells(cells, printable, "\t") + "\n")
	}
	return safe.String()
}

// printJSON indents JSON, and escapes what JSON allows in a string but a terminal would obey.
func printJSON(w io.Writer, encoded []byte) error {
	var indented, safe bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(encoded), "", "  "); err != nil {
		return err
	}
	for _, r := range indented.String() + "\n" {
		if r != '\n' && isTerminalControl(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}

func printLine(w io.Writer, value string) error {
	_, err := fmt.Fprintln(w, printable(value))
	return err
}

func joinCells(row []string, escape func(string) string, between string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = escape(cell)
	}
	return strings.Join(cells, between)
}
