package templates_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/web"
)

// start serves the inspector on a new database, with the JSON API to act through.
func start(t *testing.T) *apitest.Server {
	services := servicetest.New(t)
	mux := http.NewServeMux()
	mux.Handle("/", web.New(services, web.Options{}))
	mux.Handle("/v1/", api.New(services, api.Options{}))
	return apitest.Serve(t, mux)
}

// pane returns the HTML of a page's main pane.
func pane(s *apitest.Server, path string) string {
	return s.Expect(200, "GET "+path, "", "Catcher-Region: pane").Body
}

// findAll returns the first group of each match.
func findAll(pattern, page string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

func visibleText(page string) string {
	withoutTags := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, " ")
	return strings.Join(strings.Fields(withoutTags), " ")
}

func TestRecipientsFollowTheEnvelope(t *testing.T) {
	s := start(t)
	id := s.Deliver("To: Reader <reader@example.com>, absent@example.com\nCc: copy@example.com\n\n",
		"READER@example.com", "copy@example.com", "blind@example.com")
	const want = "To Reader READER@example.com absent@example.com header only Cc copy@example.com Bcc blind@example.com"
	if got := visibleText(pane(s, "/messages/"+id)); !strings.Contains(got, want) {
		t.Errorf("the page says %q, want %q", got, want)
	}
}

func TestTabsAreThoseThatTheMailHas(t *testing.T) {
	s := start(t)
	text := s.Deliver("Subject: Text\n\nHi", "reader@example.com")
	html := s.Deliver("Content-Type: text/html\n\n<p>Hi", "reader@example.com")
	tests := []struct{ path, tabs, chosen string }{
		{text + "?tab=html", "text links headers raw mime delivery checks", "text"},
		{html, "html text links headers source raw mime delivery checks", "html"},
		{html + "?tab=source", "html text links headers source raw mime delivery checks", "source"},
	}
	for _, tt := range tests {
		page := pane(s, "/messages/"+tt.path)
		tabs := strings.Join(findAll(`id="tab-(\w+)"`, page), " ")
		chosen := findAll(`class="panel panel-(\w+)"`, page)
		if tabs != tt.tabs || !slices.Equal(chosen, []string{tt.chosen}) {
			t.Errorf("%s has tabs %s and shows %v", tt.path, tabs, chosen)
		}
	}
}

func TestALinkToAnotherHostIsMarked(t *testing.T) {
	s := start(t)
	for href, want := range map[string]bool{"https://SHOP.example.com/a": false, "https://other.example.org": true} {
		id := s.Deliver("Content-Type: text/html\n\n<a href='"+href+"'>https://shop.example.com</a>", "reader@example.com")
		if got := strings.Contains(pane(s, "/messages/"+id+"?tab=links"), "opens another host"); got != want {
			t.Errorf("%s: marked = %v", href, got)
		}
	}
}

func TestTimeline(t *testing.T) {
	s := start(t)
	address := apitest.JSON[struct{ Address string }](s, 201, "POST /v1/inboxes", `{"run": "ci"}`).Address
	s.Deliver("Subject: Hi\n\n", address)
	s.Deliver("Subject: Hi\n\n", address)
	s.Expect(201, "POST /v1/claims", `{"inbox": "`+address+`", "waitMs": 0}`)
	s.Expect(424, "POST /v1/claims", `{"inbox": "`+address+`", "waitMs": 0, "subject": "Other"}`)
	s.Expect(204, "DELETE /v1/inboxes/"+address, "")

	for query, want := range map[string][]string{
		"":               {"inbox", "mail", "mail", "claim", "claim failed", "released"},
		"?only=failures": {"inbox", "mail", "mail", "claim", "claim failed", "released"},
		"?from=5":        {"released"},
		"?from=99":       nil,
	} {
		page := pane(s, "/runs/ci"+query)
		if got := findAll(`<li class="([\w ]+)"[^>]*><p class="moment"`, page); !slices.Equal(got, want) {
			t.Errorf("%q lists %q, want %q", query, got, want)
		}
		const figures = "Mails 2 Claims passed 1 Claims failed 1 Unclaimed 1 Duplicates 1"
		if got := visibleText(page); !strings.Contains(got, figures) {
			t.Errorf("%q says %q, want %q", query, got, figures)
		}
	}
}
