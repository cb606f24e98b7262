// Package sendgrid serves SendGrid's v3 Mail Send API.
package sendgrid

import (
	"cmp"
	"encoding/base64"
	"net/http"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/service"
)

const (
	name        = "sendgrid"
	maxMailSize = 30 << 20
)

type sendgrid struct {
	key *provider.Key
}

// New returns the provider. It keeps its signing key in settings.
func New(settings service.Settings) provider.Provider {
	return &sendgrid{key: provider.NewKey(settings, name, generateKey)}
}

func (*sendgrid) Name() string { return name }

func (*sendgrid) Routes() []provider.Route {
	return []provider.Route{{Pattern: "POST /v3/mail/send", MaxMailSize: maxMailSize, Handle: send, Refuse: refuse}}
}

func send(r *provider.Request) (provider.Response, error) {
	var body request
	decodeRefusal := provider.DecodeJSON(r.Body, &body)
	id := newMessageID()
	mails := body.mails(id)
	if refusal := cmp.Or(decodeRefusal, body.check()); refusal != nil {
		return provider.Response{}, r.Refuse(refusal, mails...)
	}
	if err := r.SendAll(mails...); err != nil {
		return provider.Response{}, err
	}
	status := http.StatusAccepted
	if body.MailSettings.SandboxMode.Enable {
		status = http.StatusOK
	}
	return provider.Response{Status: status, Header: http.Header{"X-Message-Id": {id}}}, nil
}

func newMessageID() string {
	random := uuid.New()
	return base64.RawURLEncoding.EncodeToString(random[:])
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
	detail := provider.Object{"message": refusal.Message, "field": optional.Of(refusal.Field), "help": nil}
	return provider.JSON(statusByCause[refusal.Cause], provider.Object{"errors": []provider.Object{detail}})
}
