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

// Subject returns a mail's subject for use as a title.
func Subject(subject string) string { return cmp.Or(clip(strings.TrimSpace(subject)), "(no subject)") }

// clip shortens a value from a mail, since any of them can be megabytes long.
func clip(text string) string {
	short := fmt.Sprintf("%.300s", text)
	if len(short) < len(text) {
		return short + "…"
	}
	return text
}

// showBidiControls makes visible the characters that can disguise a name: reversed, "gnp.exe" reads as "exe.png".
func showBidiControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

func formatBytes[N int | int64](bytes N) string { return humanize.Bytes(uint64(bytes)) }

func formatDuration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return humanize.FtoaWithDigits(d.Seconds(), 2) + " s"
	}
	return d.Round(time.Second).String()
}

func formatMs(ms int64) string { return formatDuration(time.Duration(ms) * time.Millisecond) }

func timestamp(t time.Time) string { return message.Time{Time: t}.String() }

func first[T any](list []T, limit int) []T { return list[:min(len(list), limit)] }
