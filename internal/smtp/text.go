package smtp

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxWarnings = 20

// warnings are things in the conversation that a real server might refuse.
type warnings []string

func (w *warnings) add(texts ...string) {
	for _, text := range texts {
		if len(*w) < maxWarnings && !slices.Contains(*w, text) {
			*w = append(*w, text)
		}
	}
}

func (w *warnings) addf(format string, args ...any) { w.add(fmt.Sprintf(format, args...)) }

// printable makes the first limit bytes of a sender's text safe to store and show: control characters and bytes that
// are not UTF-8 become U+FFFD.
func printable(s string, limit int) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, s[:min(len(s), limit)])
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}
