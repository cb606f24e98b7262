package client

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func TestProviderEvent(t *testing.T) {
	var sent []string
	providers := api.Providers{
		List: func(string) ([]api.Provider, error) {
			return []api.Provider{{Name: "resend", VerificationKey: new("whsec_key")}}, nil
		},
		SendEvent: func(_ context.Context, id, eventType, recipient string) (int, error) {
			sent = append(sent, strings.Join([]string{id, eventType, recipient}, " "))
			if eventType == "complained" {
				return 0, problem.New(http.StatusBadGateway, "app_unreachable", "The app did not answer.")
			}
			return http.StatusServiceUnavailable, nil
		},
	}
	server := httptest.NewServer(api.New(servicetest.New(t), api.Options{Providers: providers}))
	t.Cleanup(server.Close)
	c, ctx := must(New(Options{URL: server.URL})), t.Context()

	if got := must(c.Providers(ctx)); !slices.Equal(got, []Provider{{Name: "resend", VerificationKey: "whsec_key"}}) {
		t.Errorf("providers = %+v", got)
	}
	mail := must(c.Send(ctx, []byte("To: reader@example.com\r\n\r\nHello"), Envelope{}))
	status := must(mail.ProviderEvent(ctx, ProviderEvent{Type: "bounced", Recipient: "reader@example.com"}))
	if status != http.StatusServiceUnavailable {
		t.Errorf("status = %d, want the app's", status)
	}
	_, err := mail.ProviderEvent(ctx, ProviderEvent{Type: "complained"})
	if as[*RefusedError](t, err).Name != "app_unreachable" {
		t.Error(err)
	}
	if want := []string{mail.ID + " bounced reader@example.com", mail.ID + " complained "}; !slices.Equal(sent, want) {
		t.Errorf("events = %q, want %q", sent, want)
	}
}
