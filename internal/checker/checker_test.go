package checker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func TestNetworkChecksAreOffByDefault(t *testing.T) {
	services := servicetest.New(t)
	m := servicetest.Deliver(t, services, "Subject: Hello {{name}}\n\nHello")
	_, linkErr := services.Checks.CheckLinks(t.Context(), m.ID, links.Options{})
	_, spamErr := services.Checks.CheckSpam(t.Context(), m.ID)
	for name, err := range map[string]error{"link_check_off": linkErr, "spam_check_off": spamErr} {
		if err == nil || problem.From(err).Name != name {
			t.Errorf("got %v, want %s", err, name)
		}
	}
	if report, err := services.Checks.Check(t.Context(), m.ID); err != nil || !strings.Contains(fmt.Sprint(report), "{{name}}") {
		t.Errorf("got %+v, %v", report, err)
	}
}
