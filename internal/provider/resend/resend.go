// Package resend serves Resend's sending API.
package resend

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/service"
)

const (
	name         = "resend"
	maxMailSize  = 40 << 20
	maxBatchSize = 100
)

type resend struct {
	key      *provider.Key
	requests *idempotentRequests
}

// New returns the provider. It keeps its signing key in settings.
func New(settings service.Settings) provider.Provider {
	return &resend{key: provider.NewKey(settings, name, generateSecret), requests: newIdempotentRequests()}
}

func (*resend) Name() string { return name }

func (p *resend) Routes() []provider.Route {
	return []provider.Route{
		{Pattern: "POST /emails", MaxMailSize: maxMailSize, Handle: p.send, Refuse: refuse},
		{Pattern: "POST /emails/batch", MaxMailSize: maxMailSize, Handle: p.sendBatch, Refuse: refuse},
	}
}

type sent struct {
	ID string `json:"id"`
}

func (p *resend) send(r *provider.Request) (provider.Response, error) {
	m := decodeMail(r.Body)
	mails := []*provider.Mail{m}
	return p.requests.once(r, mails, func() (provider.Response, error) {
		if err := r.SendAll(m); err != nil {
			return provider.Response{}, err
		}
		return provider.JSON(http.StatusOK, sent{ID: m.ID}), nil
	})
}

func (p *resend) sendBatch(r *provider.Request) (provider.Response, error) {
	var entries []json.RawMessage
	if refusal := provider.DecodeJSON(r.Body, &entries); refusal != nil {
		return provider.Response{}, r.Refuse(refusal)
	}
	var mails []*provider.Mail
	for _, entry := range entries[:min(len(entries), maxBatchSize+1)] {
		m := decodeMail(entry)
		if len(m.Attachments) > 0 {
			m.Refusal = provider.Invalidf("The `attachments` field is not supported in a batch.")
		}
		mails = append(mails, m)
	}
	if len(entries) == 0 || len(entries) > maxBatchSize {
		return provider.Response{}, r.Refuse(provider.Invalidf("A batch must have 1 to %d emails.", maxBatchSize), mails...)
	}
	return p.requests.once(r, mails, func() (provider.Response, error) {
		if r.HTTP.Header.Get("X-Batch-Validation") == "permissive" {
			return sendPermissive(r, mails)
		}
		return sendStrict(r, mails)
	})
}

func sendStrict(r *provider.Request, mails []*provider.Mail) (provider.Response, error) {
	if err := r.SendAll(mails...); err != nil {
		return provider.Response{}, err
	}
	var data []sent
	for _, m := range mails {
		data = append(data, sent{ID: m.ID})
	}
	return provider.JSON(http.StatusOK, provider.Object{"data": data}), nil
}

func sendPermissive(r *provider.Request, mails []*provider.Mail) (provider.Response, error) {
	if err := r.SendEach(mails); err != nil {
		return provider.Response{}, err
	}
	data := []sent{}
	failures := []provider.Object{}
	for i, m := range mails {
		if m.Refusal != nil {
			failures = append(failures, provider.Object{"index": i, "message": m.Refusal.Message})
			continue
		}
		data = append(data, sent{ID: m.ID})
	}
	return provider.JSON(http.StatusOK, provider.Object{"data": data, "errors": failures}), nil
}

var errorsByCause = map[provider.Cause]struct {
	status int
	name   string
}{
	provider.Invalid:     {http.StatusUnprocessableEntity, "validation_error"},
	provider.Malformed:   {http.StatusBadRequest, "validation_error"},
	provider.TooLarge:    {http.StatusRequestEntityTooLarge, "validation_error"},
	provider.Throttled:   {http.StatusTooManyRequests, "rate_limit_exceeded"},
	provider.Rejected:    {http.StatusUnprocessableEntity, "validation_error"},
	provider.Unavailable: {http.StatusInternalServerError, "internal_server_error"},
}

func refuse(refusal *provider.Refusal) provider.Response {
	usual := errorsByCause[refusal.Cause]
	status := cmp.Or(refusal.Status, usual.status)
	return provider.JSON(status, provider.Object{
		"statusCode": status,
		"name":       cmp.Or(refusal.Code, usual.name),
		"message":    refusal.Message,
	})
}
