// Package postmark serves Postmark's sending API.
package postmark

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/catcher-mail/catcher/internal/provider"
)

const (
	maxMailSize  = 10 << 20
	maxBatchSize = 500
)

type postmark struct{}

// New returns the provider.
func New() provider.Provider { return postmark{} }

func (postmark) Name() string { return "postmark" }

func (postmark) Routes() []provider.Route {
	route := func(pattern string, handle func(*provider.Request) (provider.Response, error)) provider.Route {
		return provider.Route{Pattern: pattern, MaxMailSize: maxMailSize, Handle: handle, Refuse: refuse}
	}
	return []provider.Route{
		route("POST /email", sendPlain),
		route("POST /email/withTemplate", sendWithTemplate),
		route("POST /email/batch", sendPlainBatch),
		route("POST /email/batchWithTemplates", sendBatchWithTemplates),
	}
}

// bodyKind is where a route takes a mail's body from.
type bodyKind int

const (
	ownBody bodyKind = iota
	templateBody
)

func sendPlain(r *provider.Request) (provider.Response, error) { return send(r, ownBody) }

func sendWithTemplate(r *provider.Request) (provider.Response, error) { return send(r, templateBody) }

func send(r *provider.Request, kind bodyKind) (provider.Response, error) {
	e, m := decode(r, r.Body, kind)
	if err := r.SendAll(m); err != nil {
		return provider.Response{}, err
	}
	return provider.JSON(http.StatusOK, accepted(e, m)), nil
}

func sendPlainBatch(r *provider.Request) (provider.Response, error) {
	var entries []json.RawMessage
	if refusal := provider.DecodeJSON(r.Body, &entries); refusal != nil {
		return provider.Response{}, r.Refuse(refusal)
	}
	return sendBatch(r, entries, ownBody)
}

func sendBatchWithTemplates(r *provider.Request) (provider.Response, error) {
	var batch struct{ Messages []json.RawMessage }
	if refusal := provider.DecodeJSON(r.Body, &batch); refusal != nil {
		return provider.Response{}, r.Refuse(refusal)
	}
	return sendBatch(r, batch.Messages, templateBody)
}

// sendBatch answers 200 with a result for each mail, also for those that it refuses.
func sendBatch(r *provider.Request, entries []json.RawMessage, kind bodyKind) (provider.Response, error) {
	var emails []email
	var mails []*provider.Mail
	for _, entry := range entries[:min(len(entries), maxBatchSize+1)] {
		e, m := decode(r, entry, kind)
		emails = append(emails, e)
		mails = append(mails, m)
	}
	if len(entries) > maxBatchSize {
		refusal := provider.Invalidf("You may only send up to %d messages in a single batched request.", maxBatchSize)
		return provider.Response{}, r.Refuse(refusal.WithCode(codeBatchTooLong), mails...)
	}
	if err := r.SendEach(mails); err != nil {
		return provider.Response{}, err
	}
	results := []provider.Object{}
	for i, m := range mails {
		if m.Refusal != nil {
			results = append(results, refused(m.Refusal))
		} else {
			results = append(results, accepted(emails[i], m))
		}
	}
	return provider.JSON(http.StatusOK, results), nil
}

func accepted(e email, m *provider.Mail) provider.Object {
	return provider.Object{"To": e.To, "SubmittedAt": time.Now().UTC(), "MessageID": m.ID, "ErrorCode": 0, "Message": "OK"}
}

// Postmark's error codes, where they are more exact than those of errorsByCause.
const (
	codeBatchTooLong = "410"
	codeNoTemplate   = "1101"
)

var errorsByCause = map[provider.Cause]struct {
	status int
	code   string
}{
	provider.Invalid:     {http.StatusUnprocessableEntity, "300"},
	provider.Malformed:   {http.StatusUnprocessableEntity, "402"},
	provider.TooLarge:    {http.StatusRequestEntityTooLarge, "300"},
	provider.Throttled:   {http.StatusTooManyRequests, "429"},
	provider.Rejected:    {http.StatusUnprocessableEntity, "406"},
	provider.Unavailable: {http.StatusInternalServerError, "500"},
}

func refuse(refusal *provider.Refusal) provider.Response {
	return provider.JSON(errorsByCause[refusal.Cause].status, refused(refusal))
}

func refused(refusal *provider.Refusal) provider.Object {
	text := refusal.Message
	if refusal.Cause == provider.Rejected {
		// The SDKs read the inactive recipients out of this wording.
		text += fmt.Sprintf(" Found inactive addresses: %s. Inactive recipients cannot be sent to.", refusal.Recipient)
	}
	code := cmp.Or(refusal.Code, errorsByCause[refusal.Cause].code)
	return provider.Object{"ErrorCode": json.Number(code), "Message": text}
}
