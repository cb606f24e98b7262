package mailpit

import (
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
)

func TestParseDate(t *testing.T) {
	const midnight, afternoon = "2025-01-30T23:00:00Z", "2025-01-31T13:30:00Z" // in Paris
	tests := map[string]string{
		"2025-01-31":                 midnight,
		"2025/1/31":                  midnight,
		"20250131":                   midnight,
		"01/31/2025":                 midnight,
		"31 jan 2025":                midnight,
		"january 31, 2025":           midnight,
		"2025/01/31 14:30":           afternoon,
		"2025-01-31t14:30:00.000":    afternoon,
		"1/31/2025, 2:30:00 pm":      afternoon,
		"2025/01/31 08:30:00 -0500":  afternoon,
		"2025-01-31T13:30:00Z":       afternoon,
		"2025/01/31 13:30:00 utc":    afternoon,
		"2025-02":                    "2025-01-31T23:00:00Z",
		"soon":                       "",
		"31/01/2025":                 "",
		"2025-02-30":                 "",
		"1969-12-31":                 "",
		"2025/01/31 14:30 Somewhere": "",
	}
	for text, want := range tests {
		got := ""
		if at, err := parseDate(match.Word{Prefix: "after", Text: text}, "Europe/Paris"); err == nil {
			got = at.UTC().Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
