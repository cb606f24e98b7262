// Package phrase words the values that explanations and errors mention.
package phrase

import (
	"fmt"
	"strconv"
	"time"
)

const (
	maxQuoted = 200 // characters
	maxListed = 3
)

// Quote sets off text that came from a mail or a caller.
func Quote(text string) string { return strconv.Quote(Clip(text, maxQuoted)) }

// Clip cuts text after a number of characters, and marks the cut.
func Clip(text string, limit int) string {
	count := 0
	for i := range text {
		if count == limit {
			return text[:i] + "…"
		}
		count++
	}
	return text
}

// Mails returns "1 mail" or "n mails".
func Mails(n int) string {
	if n == 1 {
		return "1 mail"
	}
	return fmt.Sprintf("%d mails", n)
}

// Duration words a short time in milliseconds, and a longer one in seconds.
func Duration(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%d ms", max(d.Milliseconds(), 0))
	}
	return d.Round(time.Second).String()
}
