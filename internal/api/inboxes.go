package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/optional"
)

type byInbox struct {
	Inbox string `path:"inbox" doc:"The inbox's id or address."`
}

func (d *door) inboxRoutes() {
	route(d, operation("createInbox", "POST /v1/inboxes", "Get a new address, or lease a fixed one"), d.createInbox, http.StatusCreated)

	act := func(id, path, summary string, do func(string) (inbox.Mailbox, error)) {
		route(d, operation(id, path, summary), func(_ context.Context, in *byInbox) (*reply[inbox.Mailbox], error) {
			box, err := do(in.Inbox)
			return answer(http.StatusOK, box, err)
		}, http.StatusOK)
	}
	act("getInbox", "GET /v1/inboxes/{inbox}", "Get a live inbox", d.box.Mailbox)
	act("triggerInbox", "POST /v1/inboxes/{inbox}/trigger", "Move the inbox's cursor to now, just before the action that sends", d.box.Trigger)
	act("renewInbox", "POST /v1/inboxes/{inbox}/renew", "Keep a lease for another ttlMs", d.box.Renew)

	route(d, operation("releaseInbox", "DELETE /v1/inboxes/{inbox}", "End an inbox; its mail stays"),
		func(_ context.Context, in *byInbox) (*struct{}, error) { return nil, d.box.EndMailbox(in.Inbox) }, http.StatusNoContent)
}

func (d *door) createInbox(ctx context.Context, in *struct {
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"A repeat with the same key gets the same inbox."`
	Body *inbox.MailboxRequest
},
) (*reply[inbox.Mailbox], error) {
	request := optional.OrZero(in.Body)
	request.Key = in.Key
	box, err := d.box.NewMailbox(ctx, request)
	return answer(http.StatusCreated, box, err)
}
