package links

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/extract"
)

// site is an app that notes each request.
type site struct {
	*httptest.Server
	host  string
	mu    sync.Mutex
	asked []string
}

func newSite(t *testing.T, redirects map[string]string) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked = append(s.asked, r.URL.Path)
		s.mu.Unlock()
		switch to := redirects[r.URL.Path]; {
		case to != "":
			http.Redirect(w, r, to, http.StatusFound)
		case strings.HasPrefix(r.URL.Path, "/gone"):
			http.NotFound(w, r)
		case r.URL.Path == "/endless":
			for r.Context().Err() == nil {
				_, _ = w.Write(make([]byte, 1<<16))
			}
		}
	}))
	t.Cleanup(s.Close)
	s.host = s.Listener.Addr().String()
	return s
}

func (s *site) paths() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(s.asked)))
}

// mail takes bodies in which SITE stands for the site's URL.
func (s *site) mail(text, html string) Mail {
	return Mail{Content: extract.New("Your account", strings.ReplaceAll(text, "SITE", s.URL), strings.ReplaceAll(html, "SITE", s.URL))}
}

func list(paths ...string) (html string) {
	for _, path := range paths {
		html += `<p><a href="` + path + `">Read more</a></p>`
	}
	return html
}

func TestOutcomes(t *testing.T) {
	s := newSite(t, map[string]string{"/moved": "/page", "/lost": "/gone", "/loop": "/loop", "/app": "shop://home"})
	m := s.mail("", list("SITE/page", "SITE/gone", "SITE/moved", "SITE/lost", "SITE/loop", "SITE/endless", "SITE/app", "mailto:help@example.com", "SITE/page"))
	m.Images = []string{s.URL + "/gone/logo-8f3aC9d2e1b7.png", "cid:logo"}
	report := Check(t.Context(), m, []string{s.host}, Options{})
	var got []string
	for _, link := range report.Links {
		got = append(got, fmt.Sprint(link.Outcome, " ", link.Status))
	}
	if want := []string{"ok 200", "broken 404", "ok 200", "broken 404", "broken 0", "ok 200", "skipped 302", "broken 404"}; !slices.Equal(got, want) || report.Broken != 4 || report.Skipped != 1 {
		t.Errorf("got %+v, want %v", report, want)
	}
}

func TestOnlyNamedHostsAreOpened(t *testing.T) {
	other := newSite(t, nil)
	s := newSite(t, map[string]string{"/away": other.URL + "/page"})
	byName := strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	m := s.mail("", list("SITE/away", other.URL+"/page", "http://"+s.host+"@"+other.host+"/page", "http://"+s.host+`\@`+other.host+"/page", byName+"/named"))
	m.Images = []string{other.URL + "/logo.png"}
	if report := Check(t.Context(), m, []string{s.host}, Options{true, true}); report.Skipped != 6 || !strings.Contains(report.Links[0].Detail, "--check-links") {
		t.Errorf("got %+v", report)
	}
	if !slices.Equal(s.paths(), []string{"/away"}) || len(other.paths()) > 0 {
		t.Errorf("asked for %v here and %v there", s.paths(), other.paths())
	}
	if report := Check(t.Context(), s.mail("", list("SITE/away")), []string{"127.0.0.1"}, Options{}); report.Links[0].Outcome != OK {
		t.Errorf("a host without a port: %+v", report)
	}
}

func TestLinksThatActAreOpenedOnlyWhenTold(t *testing.T) {
	const action = "/welcome/7?k=1"
	s := newSite(t, map[string]string{"/short": action + "&mc_cid=9", "/welcome/7": "/session/Zx81kQp2Lm9Rt4Vw", "/prefs": "/unsubscribe/7"})
	m := s.mail("Confirm your address: SITE/text/7", `<a class="button" style="background:#00f" href="SITE`+action+`">Confirm your address</a>`+
		list("SITE/page", "SITE/", "SITE/short", "SITE/prefs", "SITE"+action+"&utm_source=footer", "SITE/Welcome/7/?src=b", "SITE/d/Ab12cDe3Fg4Hi5Jk", "SITE/header")+
		`<p><a href="SITE/u/7">Se désabonner</a></p><p>To unsubscribe, click <a href="SITE/u/8">here</a>.</p><p><a href="SITE/no/7">This wasn't me</a></p>`)
	m.Images, m.Unsubscribe = []string{s.URL + action + "&pixel=1"}, []string{s.URL + "/header"}

	safe := []string{"/", "/page", "/prefs", "/short"}
	for options, more := range map[Options][]string{
		{}:                     nil,
		{OpenActionLink: true}: {"/welcome/7", "/session/Zx81kQp2Lm9Rt4Vw", "/text/7"},
		{OpenOneClick: true}:   {"/d/Ab12cDe3Fg4Hi5Jk", "/header", "/no/7", "/u/7", "/u/8", "/unsubscribe/7"},
	} {
		s.asked = nil
		report := Check(t.Context(), m, []string{s.host}, options)
		if want := slices.Sorted(slices.Values(slices.Concat(safe, more))); !slices.Equal(s.paths(), want) {
			t.Errorf("%+v: asked for %v, want %v\n%+v", options, s.paths(), want, report)
		}
	}
}

func TestAnActionBehindATrackerIsNotReachedByAnotherLink(t *testing.T) {
	for button, target := range map[string]string{"SITE/go/1": "/a/Zx81kQp2Lm9Rt4Vw", "SITE/go/1?to=SITE/a/7": "/a/7"} {
		s := newSite(t, map[string]string{"/go/1": target, "/go/2": target})
		m := s.mail("", `<a class="button" href="`+button+`">Confirm your address</a>`+list("SITE/go/2"))
		if Check(t.Context(), m, []string{s.host}, Options{OpenOneClick: true}); !slices.Equal(s.paths(), []string{"/go/2"}) {
			t.Errorf("%s: asked for %v", button, s.paths())
		}
	}
}

func TestTheNumberOfRequestsIsBounded(t *testing.T) {
	s := newSite(t, nil)
	var paths []string
	for i := range maxOpened + 7 {
		paths = append(paths, fmt.Sprint("SITE/page/", i))
	}
	if report := Check(t.Context(), s.mail("", list(paths...)), []string{s.host}, Options{}); len(s.paths()) != maxOpened || report.Skipped != 7 {
		t.Errorf("opened %d and skipped %d", len(s.paths()), report.Skipped)
	}
}

func TestAStalledServerEndsWithTheCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := &site{Server: httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))}
	defer s.Close()
	if report := Check(ctx, s.mail("", list("SITE/page")), []string{s.Listener.Addr().String()}, Options{}); report.Broken != 1 {
		t.Errorf("got %+v", report)
	}
}
