package problem

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
)

func TestFromNamesEachKindOfErrorAndLogsOnlyOurOwn(t *testing.T) {
	for name, err := range map[string]error{
		"bad_filter":     fmt.Errorf("wrapped: %w", Invalid("bad_filter", "No.").CausedBy(io.EOF)),
		"too_large":      &http.MaxBytesError{Limit: 5},
		"shutting_down":  context.Canceled,
		"internal_error": io.ErrUnexpectedEOF,
	} {
		var logged strings.Builder
		got := Logged(slog.New(slog.NewTextHandler(&logged, nil)), err)
		if got.Name != name || (logged.Len() > 0) != (name == "internal_error") {
			t.Errorf("%v is %s, and logged %q", err, got.Name, logged.String())
		}
	}
}
