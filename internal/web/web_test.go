package web

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/web/templates"
)

const base = "/inspector"

// site is the inspector on a real socket, always under a base path.
type site struct {
	*testing.T
	services *service.Set
	url      string
}

func start(t *testing.T) site {
	services := servicetest.New(t)
	options := Options{BasePath: base, Ports: []templates.Port{{Name: "SMTP", Host: "0.0.0.0", Port: "2525"}}}
	server := httptest.NewServer(http.StripPrefix(base, New(services, options)))
	t.Cleanup(server.Close)
	return site{t, services, server.URL}
}

func (s site) read(response *http.Response, err error) (*http.Response, string) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.Fatal(err)
	}
	return response, string(body)
}

func (s site) get(path string) (*http.Response, string) { return s.read(http.Get(s.url + base + path)) }

func (s site) post(path string, form url.Values) (*http.Response, string) {
	return s.read(http.PostForm(s.url+base+path, form))
}

func (s site) deliver(mail string, to ...string) string {
	return servicetest.Deliver(s.T, s.services, mail, to...).ID
}

func matches(page, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

// words is a page as a person reads it.
func words(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, " "))), " ")
}

func TestPages(t *testing.T) {
	s := start(t)
	const mail = "From: App <app@example.com>\nTo: reader@example.com, absent@example.com\nX-Run-Id: nightly\nSubject: <b>Hello</b>\n" +
		"List-Unsubscribe: <mailto:leave@example.com>\nContent-Type: text/html\n\n" +
		`<p>Your code is 481516</p><a href="https://example.net/verify">https://example.com/verify</a>`
	s.deliver(mail, "reader@example.com")
	open := "/messages/" + s.deliver(mail, "reader@example.com", "audit@example.com")
	for _, tt := range []struct {
		path   string
		status int
		want   string
	}{
		{"/", 200, "reader@example.com Bcc audit@example.com"},
		{"/", 200, "<b>Hello</b> Duplicate"},
		{"/?q=missing", 200, "No mail matches"},
		{"/?q=is:unr", 200, "is:unr is unknown"},
		{"/?before=yesterday", 422, "is not a cursor"},
		{open, 200, "481516 Copy code"},
		{open, 200, "absent@example.com header only"},
		{open, 200, "Unsubscribe mailto:leave@example.com"},
		{open + "?tab=unknown", 200, "Duplicate Run nightly"},
		{open + "?tab=text", 200, "This is made from its HTML"},
		{open + "?tab=links", 200, "opens another host https://example.net/verify"},
		{open + "?tab=headers", 200, "X-Run-Id nightly"},
		{open + "?tab=source", 200, "<p>Your code is 481516</p>"},
		{open + "?tab=raw", 200, "Content-Type: text/html"},
		{open + "?tab=mime", 200, "text/html part-1.html"},
		{open + "?tab=delivery", 200, "RCPT TO reader@example.com audit@example.com"},
		{open + "?tab=checks", 200, "no_text_part"},
		{"/messages/unknown", 404, "There is no message"},
		{"/runs", 200, "nightly"},
		{"/runs/nightly", 200, "Mails 2 Claims passed 0 Claims failed 0 Unclaimed 2 Duplicates 1"},
		{"/runs/nightly?only=failures&from=-3", 200, "Nothing so far"},
		{"/runs/unknown", 404, "There is no run"},
		{"/refused", 200, "Nothing was refused"},
		{"/setup?tab=symfony", 200, "smtp://127.0.0.1:2525"},
		{"/elsewhere", 404, `There is no page at "/elsewhere"`},
	} {
		response, page := s.get(tt.path)
		if response.StatusCode != tt.status || !strings.Contains(words(page), tt.want) {
			t.Errorf("%s: status %d, want %d with %q in: %s", tt.path, response.StatusCode, tt.status, tt.want, words(page))
		}
		if got := response.Header.Get("Content-Security-Policy"); !strings.Contains(got, "script-src 'self';") || strings.Contains(got, "unsafe") {
			t.Errorf("%s: policy %q is not strict", tt.path, got)
		}
		for _, link := range matches(page, `(?:href|src|action)="(/[^"]*)"`) {
			if !strings.HasPrefix(link, base+"/") {
				t.Errorf("%s: %s is outside the base path", tt.path, link)
			}
		}
	}
	if _, unread := s.services.Mail.Counts(); unread != 2 {
		t.Errorf("%d unread after only GET requests, want 2", unread)
	}
}

func TestTextKeepsItsSpacingAroundLinks(t *testing.T) {
	s := start(t)
	_, page := s.get("/messages/" + s.deliver("To: reader@example.com\n\nSee  (https://example.com/a).\n  Bye"))
	prose := matches(page, `(?s)class="prose">(.*?)</div>`)[0]
	if got := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(prose, ""); got != "See  (https://example.com/a).\r\n  Bye" {
		t.Errorf("text = %q", got)
	}
	if got := matches(prose, `href="([^"]*)"`); !slices.Equal(got, []string{"https://example.com/a"}) {
		t.Errorf("links = %q", got)
	}
}

func TestPagingShowsEachMatchOnceInBothDirections(t *testing.T) {
	s := start(t)
	var want []string
	for i := range 2*pageSize + 7 {
		want = append(want, s.deliver(fmt.Sprintf("To: reader@example.com\nSubject: Wanted %d\n\n", i)))
		s.deliver("To: reader@example.com\nSubject: Other\n\n")
	}
	_, page := s.get("/?q=wanted")
	walk := func(direction string) (pages [][]string) {
		for {
			pages = append(pages, matches(page, `id="row-(\w+)"`))
			next := matches(page, `rel="`+direction+`" href="`+base+`([^"]*)"`)
			if next == nil {
				return pages
			}
			_, page = s.get(next[0])
		}
	}
	older, newer := walk("next"), walk("prev")
	slices.Reverse(newer)
	slices.Reverse(want)
	if !slices.Equal(slices.Concat(older...), want) || !slices.Equal(slices.Concat(newer...), want) {
		t.Errorf("older: %v\nnewer: %v\nwant %v", older, newer, want)
	}
}

func TestChangesTouchOnlyTheChosenMail(t *testing.T) {
	s := start(t)
	first := s.deliver("To: reader@example.com\nSubject: First\n\n")
	second := s.deliver("To: reader@example.com\nSubject: Second\n\n")
	shown := s.services.Mail.Cursor()
	for _, tt := range []struct {
		action string
		form   url.Values
		status int
		search string
		want   []string
	}{
		{"read", url.Values{"id": {first}}, 200, "is:read", []string{first}},
		{"unread", url.Values{"upTo": {shown}}, 200, "is:read", nil},
		{"tag", url.Values{"id": {first, second}, "tag": {"Keep"}}, 200, "tag:keep", []string{second, first}},
		{"untag", url.Values{"id": {first}, "tag": {"keep"}}, 200, "tag:keep", []string{second}},
		{"delete", nil, 200, "", []string{second, first}},
		{"delete", url.Values{"upTo": {shown}, "q": {"is:unr"}}, 422, "", []string{second, first}},
		{"delete", url.Values{"upTo": {"bcdfghjk_2"}}, 409, "", []string{second, first}},
		{"delete", url.Values{"upTo": {""}}, 409, "", []string{second, first}},
		{"shred", url.Values{"id": {first}}, 404, "", []string{second, first}},
		{"delete", url.Values{"upTo": {shown}, "q": {"second"}}, 200, "", []string{first}},
	} {
		response, _ := s.post("/mail/"+tt.action, tt.form)
		_, page := s.get("/?q=" + tt.search)
		if got := matches(page, `id="row-(\w+)"`); response.StatusCode != tt.status || !slices.Equal(got, tt.want) {
			t.Errorf("%s %v: status %d and %q lists %v, want %d and %v", tt.action, tt.form, response.StatusCode, tt.search, got, tt.status, tt.want)
		}
	}
}

func TestSamplesShowWhatTheyAreFor(t *testing.T) {
	s := start(t)
	for _, want := range []string{"Copy code", "receipt.csv", "14:00–14:45 UTC", "Open link"} {
		response, _ := s.post("/sample", nil)
		_, page := s.get(strings.TrimPrefix(response.Header.Get("Location"), base))
		if pane := words(matches(page, `(?s)<main(.*)</main>`)[0]); !strings.Contains(pane, want) || strings.Contains(pane, "warning") {
			t.Errorf("want %q and no warning in: %s", want, pane)
		}
	}
}
