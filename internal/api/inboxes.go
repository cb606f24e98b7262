package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/optional"
)

type inboxHandlers struct {
	inboxes *handoff.Inboxes
}

func (h inboxHandlers) register(r router) {
	op := operation("createInbox", "POST /v1/inboxes", "Get a new address, or lease a fixed one")
	route(r, op, h.create, http.StatusCreated)

	op = operation("getInbox", "GET /v1/inboxes/{inbox}", "Get an inbox that has not ended")
	route(r, op, h.get, http.StatusOK)

	op = operation("triggerInbox", "POST /v1/inboxes/{inbox}/trigger",
		"Move the inbox's cursor to now, just before the action that sends")
	route(r, op, h.trigger, http.StatusOK)

	op = operation("renewInbox", "POST /v1/inboxes/{inbox}/renew", "Extend a lease by ttlMs from now")
	route(r, op, h.renew, http.StatusOK)

	op = operation("releaseInbox", "DELETE /v1/inboxes/{inbox}", "End an inbox; its mail stays")
	route(r, op, h.end, http.StatusNoContent)
}

type createInboxInput struct {
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"A repeat with the same key returns the same inbox."`
	Body *handoff.InboxRequest
}

func (h inboxHandlers) create(ctx context.Context, in *createInboxInput) (*response[handoff.Inbox], error) {
	request := optional.OrZero(in.Body)
	request.Key = in.Key
	created, err := h.inboxes.Create(ctx, request)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusCreated, created), nil
}

type inboxInput struct {
	Inbox string `path:"inbox" doc:"The inbox's id or address."`
}

func (h inboxHandlers) get(_ context.Context, in *inboxInput) (*response[handoff.Inbox], error) {
	found, err := h.inboxes.Get(in.Inbox)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, found), nil
}

func (h inboxHandlers) trigger(_ context.Context, in *inboxInput) (*response[handoff.Inbox], error) {
	triggered, err := h.inboxes.Trigger(in.Inbox)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, triggered), nil
}

func (h inboxHandlers) renew(_ context.Context, in *inboxInput) (*response[handoff.Inbox], error) {
	renewed, err := h.inboxes.Renew(in.Inbox)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, renewed), nil
}

func (h inboxHandlers) end(_ context.Context, in *inboxInput) (*noContent, error) {
	return nil, h.inboxes.End(in.Inbox)
}
