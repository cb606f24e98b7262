package templates

import (
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/extract"
)

func TestThePageLinksWhatTheAPILists(t *testing.T) {
	const text = "Open https://example.com/a?user=db|17.\nOr (my-app://go), not javascript://x"
	var shown strings.Builder
	var linked, listed []string
	for _, run := range linkified(text) {
		shown.WriteString(run.Text)
		if run.URL != "" {
			linked = append(linked, run.URL)
		}
	}
	for _, link := range extract.New("", text, "").Links() {
		listed = append(listed, link.URL)
	}
	if len(linked) != 2 || !slices.Equal(linked, listed) {
		t.Errorf("the page links %q, and the API lists %q", linked, listed)
	}
	if shown.String() != text {
		t.Errorf("the page shows %q", shown.String())
	}
}
