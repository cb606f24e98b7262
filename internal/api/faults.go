package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
)

// FaultList is the active faults.
type FaultList struct {
	Faults []fault.Rule `json:"faults"`
}

type faultHandlers struct {
	faults  *fault.Service
	inboxes *handoff.Inboxes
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
	Body fault.Request
}

func (h faultHandlers) create(_ context.Context, in *createFaultInput) (*response[fault.Rule], error) {
	_, done, err := h.inboxes.Use(match.Filter{Inbox: strings.TrimSpace(in.Body.Inbox)}, 0)
	if err != nil {
		return nil, err
	}
	defer done()
	rule, err := h.faults.Add(in.Body)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusCreated, rule), nil
}

func (h faultHandlers) list(context.Context, *noInput) (*response[FaultList], error) {
	return respond(http.StatusOK, FaultList{Faults: h.faults.Rules()}), nil
}

func (h faultHandlers) end(_ context.Context, in *idInput) (*noContent, error) {
	return nil, h.faults.End(in.ID)
}
