package templates

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/catcher-mail/catcher/internal/message"
)

// Subject is a mail's subject as a title.
func Subject(subject string) string { return cmp.Or(clip(strings.TrimSpace(subject)), "(no subject)") }

// clip bounds a value from a mail, where any one may be megabytes long.
func clip(text string) string {
	short := fmt.Sprintf("%.300s", text)
	if len(short) < len(text) {
		return short + "…"
	}
	return text
}

// unmasked shows the controls with which a file name or URL can pass for another, as "gnp.exe" does when reversed.
func unmasked(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

func size[N int | int64](bytes N) string { return humanize.Bytes(uint64(bytes)) }

func span(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return humanize.FtoaWithDigits(d.Seconds(), 2) + " s"
	}
	return d.Round(time.Second).String()
}

func milliseconds(ms int64) string { return span(time.Duration(ms) * time.Millisecond) }

func stamp(t time.Time) string { return message.Time{Time: t}.String() }

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }
