package links

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/weburl"
)

const (
	maxOpened      = 100
	maxRedirects   = 5
	maxHeaderBytes = 64 << 10 // no body is read
	maxParallel    = 6
	linkTimeout    = 10 * time.Second
	totalTimeout   = 30 * time.Second
)

// Mail is what the link check needs of a mail.
type Mail struct {
	Content     *extract.Mail
	Images      []string // the URLs that it loads
	Unsubscribe []string // the URLs of its List-Unsubscribe header
}

type visitor struct {
	hosts     []string
	guard     guard
	transport *http.Transport
}

// Check opens those of the mail's links and images that are on the given hosts, each with or without a port.
func Check(ctx context.Context, m Mail, hosts []string, options Options) Report {
	ctx, cancel := context.WithTimeout(ctx, totalTimeout)
	defer cancel()
	// A bare transport takes no proxy from the environment, keeps no cookies and follows no redirect.
	transport := &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes}
	v := visitor{hosts: hosts, guard: newGuard(m, options), transport: transport}
	report := Report{Links: v.visitAll(ctx, webTargets(m))}
	for _, result := range report.Links {
		switch result.Outcome {
		case Broken:
			report.Broken++
		case Skipped:
			report.Skipped++
		}
	}
	return report
}

func (v visitor) visitAll(ctx context.Context, targets []target) []Result {
	results := make([]Result, len(targets))
	var group errgroup.Group
	group.SetLimit(maxParallel)
	opened := 0
	for i, t := range targets {
		u, err := url.Parse(t.url)
		if err != nil {
			results[i] = notOpened(t.url, errors.Unwrap(err).Error())
			continue
		}
		if skipped := v.skip(u, t.role); skipped != nil {
			results[i] = notOpened(t.url, "it "+skipped.reason)
			results[i].AllowWith = skipped.option
			continue
		}
		if opened == maxOpened {
			results[i] = notOpened(t.url, fmt.Sprintf("only %d links of a mail are", maxOpened))
			continue
		}
		opened++
		group.Go(func() error {
			results[i] = v.follow(ctx, t.url, u)
			return nil
		})
	}
	_ = group.Wait() // Failures are results.
	return results
}

func notOpened(link, reason string) Result {
	return Result{URL: link, Outcome: Skipped, Detail: "Not opened: " + reason + "."}
}

type target struct {
	url  string
	role role
}

func webTargets(m Mail) []target {
	var targets []target
	seen := map[string]bool{}
	add := func(link string, r role) {
		if weburl.IsWeb(link) && !seen[link] {
			seen[link] = true
			targets = append(targets, target{link, r})
		}
	}
	for _, link := range m.Content.Links() {
		add(link.URL, clicked)
	}
	for _, image := range m.Images {
		add(image, loaded)
	}
	return targets
}

// skip returns nil if u may be opened.
func (v visitor) skip(u *url.URL, r role) *skip {
	origin := u.Scheme + "://" + u.Host // only what will be dialled
	if !weburl.IsWeb(origin) {
		return &skip{reason: "is not a web address"}
	}
	if !slices.ContainsFunc(v.hosts, func(host string) bool { return weburl.HasHost(origin, host) }) {
		return &skip{reason: fmt.Sprintf("is on %.100s, which --check-links does not name", u.Host)}
	}
	return v.guard.skip(u, r)
}

func (v visitor) follow(ctx context.Context, link string, u *url.URL) Result {
	if ctx.Err() != nil {
		return notOpened(link, fmt.Sprintf("the check's %v were used up", totalTimeout))
	}
	ctx, cancel := context.WithTimeout(ctx, linkTimeout)
	defer cancel()
	redirectRole := redirected
	if v.guard.isAction(u) {
		redirectRole = afterAction
	}
	via := ""
	for range maxRedirects + 1 {
		response, err := v.get(ctx, u)
		if errors.Is(err, context.DeadlineExceeded) {
			return Result{URL: link, Outcome: Broken, Detail: "No answer in time" + via + "."}
		}
		if err != nil {
			return Result{URL: link, Outcome: Broken, Detail: fmt.Sprintf("No answer%s: %.200v.", via, err)}
		}
		status := response.StatusCode
		next, err := response.Location()
		if status/100 != 3 || err != nil {
			detail := fmt.Sprintf("Answered %d %s%s.", status, http.StatusText(status), via)
			return Result{URL: link, Outcome: outcomeOf(status), Status: status, Detail: detail}
		}
		if skipped := v.skip(next, redirectRole); skipped != nil {
			detail := "Redirects to a link that was not opened: it " + skipped.reason + "."
			return Result{URL: link, Outcome: Skipped, Status: status, Detail: detail, AllowWith: skipped.option}
		}
		u = next
		via = fmt.Sprintf(", after a redirect to %.200s", u.Redacted())
	}
	return Result{URL: link, Outcome: Broken, Detail: fmt.Sprintf("Redirects more than %d times.", maxRedirects)}
}

func outcomeOf(status int) Outcome {
	switch {
	case status/100 == 2:
		return OK
	case status == http.StatusUnauthorized:
		return Skipped // the page is behind a login
	}
	return Broken
}

// get uses GET because many apps do not route HEAD.
func (v visitor) get(ctx context.Context, u *url.URL) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "catcher link check")
	request.Header.Set("Accept", "text/html,*/*")
	response, err := v.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	return response, response.Body.Close()
}
