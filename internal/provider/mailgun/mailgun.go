// Package mailgun serves Mailgun's sending API.
package mailgun

import (
	"cmp"
	"net/http"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/service"
)

const (
	name        = "mailgun"
	maxMailSize = 25 << 20
)

type mailgun struct {
	key *provider.Key
}

// New returns the provider. It keeps its signing key in settings.
func New(settings service.Settings) provider.Provider {
	return &mailgun{key: provider.NewKey(settings, name, generateKey)}
}

func (*mailgun) Name() string { return name }

func (*mailgun) Routes() []provider.Route {
	return []provider.Route{
		{Pattern: "POST /v3/{domain}/messages", MaxMailSize: maxMailSize, Handle: send, Refuse: refuse},
		{Pattern: "POST /v3/{domain}/messages.mime", MaxMailSize: maxMailSize, Handle: sendMIME, Refuse: refuse},
	}
}

func send(r *provider.Request) (provider.Response, error) {
	f, refusal := parseForm(r)
	if refusal != nil {
		return provider.Response{}, r.Refuse(refusal)
	}
	m := f.mail()
	if refusal := cmp.Or(f.checkRecipients(m), f.checkSender(), f.checkBody(), f.checkVariables()); refusal != nil {
		return provider.Response{}, r.Refuse(refusal, m)
	}
	if err := r.SendAll(f.splitBatch(m)...); err != nil {
		return provider.Response{}, err
	}
	return queued(m), nil
}

func sendMIME(r *provider.Request) (provider.Response, error) {
	f, refusal := parseForm(r)
	if refusal != nil {
		return provider.Response{}, r.Refuse(refusal)
	}
	m := f.rawMail()
	m.Refusal = f.checkRecipients(m)
	if len(m.Raw) == 0 {
		m.Refusal = provider.Invalidf("message parameter is missing")
	}
	if err := r.SendAll(m); err != nil {
		return provider.Response{}, err
	}
	return queued(m), nil
}

func queued(m *provider.Mail) provider.Response {
	return provider.JSON(http.StatusOK, provider.Object{"id": m.ID, "message": "Queued. Thank you."})
}

var statusByCause = map[provider.Cause]int{
	provider.Invalid:     http.StatusBadRequest,
	provider.Malformed:   http.StatusBadRequest,
	provider.TooLarge:    http.StatusRequestEntityTooLarge,
	provider.Throttled:   http.StatusTooManyRequests,
	provider.Rejected:    http.StatusBadRequest,
	provider.Unavailable: http.StatusInternalServerError,
}

func refuse(refusal *provider.Refusal) provider.Response {
	return provider.JSON(statusByCause[refusal.Cause], provider.Object{"message": refusal.Message})
}
