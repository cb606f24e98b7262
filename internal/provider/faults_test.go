package provider_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
)

func TestFaultRepliesBecomeTheProvidersErrors(t *testing.T) {
	forEachAPI(t, func(t *testing.T, port *providertest.Port, a api) {
		port.AddFault(`{"to": "reader@example.com", "reply": 451, "times": 1}`)
		port.AddFault(`{"to": "reader@example.com", "reply": 550, "times": 1}`)
		a.expectRefusal(t, port, a.throttled, a.with("Hello"))
		a.expectRefusal(t, port, a.rejected, a.with("Hello"))
		port.ExpectRefused(reader, "fault rule")
		if attempts := port.Attempts(); attempts[0].Temporary() || !attempts[1].Temporary() {
			t.Errorf("attempts = %+v, want a temporary and then a permanent one", attempts)
		}
		port.Expect(a.accepted, a.route, a.with("Hello"))
	})
}

// post returns the error of a request that gets no answer.
func post(ctx context.Context, url, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestDropStoresNoneOfABatch(t *testing.T) {
	port := start(t)
	port.AddFault(`{"to": "reader@example.com", "drop": true}`)
	batch := `[{"From": "app@example.com", "To": "buyer@example.com", "TextBody": "Hello"},
		{"From": "app@example.com", "To": "reader@example.com", "TextBody": "Hello"}]`
	if post(t.Context(), port.URL+"/email/batch", batch) == nil {
		t.Error("the request was answered")
	}
	port.ExpectRefused("buyer@example.com", "hang up")
}

func TestDelayedMailIsNotStoredOnceTheAppHasGivenUp(t *testing.T) {
	port := start(t)
	port.AddFault(`{"to": "reader@example.com", "delayMs": 600000}`)
	feed, err := port.Services.Mail.Follow(match.Where(), mail.FeedOptions{Changes: true})
	if err != nil {
		t.Fatal(err)
	}
	defer feed.Close()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	done := make(chan error)
	go func() {
		done <- post(ctx, port.URL+"/email", `{"From": "app@example.com", "To": "reader@example.com", "TextBody": "Hello"}`)
	}()
	waitFor := func(wanted event.Type) {
		for {
			events, err := feed.Next(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if slices.ContainsFunc(events, func(e event.Event) bool { return e.Type == wanted }) {
				return
			}
		}
	}
	waitFor(event.Fault)
	giveUp()
	<-done
	waitFor(event.Attempt)
	port.ExpectRefused(reader, "held back")
}

func TestRunFaultFindsAMarkerInTheMail(t *testing.T) {
	for _, marker := range []string{`"subject": "Hello [run:nightly]"`, `"subject": "Hello", "headers": {"x-run-id": "nightly"}`} {
		port := start(t)
		port.AddFault(`{"run": "nightly", "reply": 550}`)
		port.Expect(422, "POST /emails", `{"from": "app@example.com", "to": "reader@example.com", "text": "Hello", `+marker+`}`)
		if runs := port.Attempts()[0].Runs; !slices.Equal(runs, []string{"nightly"}) {
			t.Errorf("%s: the attempt's runs are %q", marker, runs)
		}
	}
}
