package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// FaultList is the active faults.
type FaultList struct {
	Faults []inbox.FaultRule `json:"faults"`
}

type faultHandlers struct {
	box *inbox.Inbox
}

func (h faultHandlers) register(r router) {
	op := operation("createFault", "POST /v1/faults", "Make SMTP misbehave for one inbox, run or address")
	route(r, op, h.create, http.StatusCreated)

	op = operation("listFaults", "GET /v1/faults", "List the active faults")
	route(r, op, h.list, http.StatusOK)

	op = operation("endFault", "DELETE /v1/faults/{id}", "End a fault")
	route(r, op, h.end, http.StatusNoContent)
}

type createFaultInput struct {
	Body inbox.FaultRequest
}

func (h faultHandlers) create(_ context.Context, in *createFaultInput) (*response[inbox.FaultRule], error) {
	rule, err := h.box.AddFault(in.Body)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusCreated, rule), nil
}

func (h faultHandlers) list(context.Context, *noInput) (*response[FaultList], error) {
	return respond(http.StatusOK, FaultList{Faults: h.box.Faults()}), nil
}

func (h faultHandlers) end(_ context.Context, in *idInput) (*noContent, error) {
	return nil, h.box.EndFault(in.ID)
}
