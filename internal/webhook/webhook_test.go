package webhook_test

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/webhook"
)

func send(t *testing.T, options webhook.Options, receiver http.HandlerFunc) error {
	t.Helper()
	server := httptest.NewServer(receiver)
	defer server.Close()
	var url webhook.URL
	if err := url.UnmarshalText([]byte(server.URL)); err != nil {
		t.Fatal(err)
	}
	return webhook.New(url, options, slog.New(slog.DiscardHandler)).Send(t.Context(), &message.Summary{ID: "a1", Preview: &message.Preview{}})
}

func TestAnswers(t *testing.T) {
	for _, tt := range []struct {
		status       int
		retryAfter   string
		failed, gone bool
		wait         time.Duration
	}{
		{status: 200}, {status: 202},
		{status: 302, failed: true}, {status: 307, failed: true}, {status: 404, failed: true},
		{status: 410, failed: true, gone: true},
		{status: 429, retryAfter: "120", failed: true, wait: 2 * time.Minute},
		{status: 503, retryAfter: time.Now().Add(time.Hour + 20*time.Second).UTC().Format(http.TimeFormat), failed: true, wait: time.Hour},
		{status: 503, retryAfter: "soon", failed: true},
	} {
		err := send(t, webhook.Options{}, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/" {
				t.Errorf("%d: the redirect was followed", tt.status)
				return
			}
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", tt.retryAfter)
			w.WriteHeader(tt.status)
		})
		retryErr, _ := errors.AsType[follow.RetryAfterError](err)
		if (err != nil) != tt.failed || errors.Is(err, follow.ErrGone) != tt.gone || retryErr.Wait.Round(time.Minute) != tt.wait {
			t.Errorf("%+v: error %v, wait %v", tt, err, retryErr.Wait)
		}
	}
}

func TestASilentReceiverFailsTheTry(t *testing.T) {
	err := send(t, webhook.Options{Timeout: 10 * time.Millisecond}, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	if err == nil {
		t.Error("the request counts as delivered")
	}
}
