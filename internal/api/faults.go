package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// FaultList is the faults in force.
type FaultList struct {
	Faults []inbox.FaultRule `json:"faults"`
}

func (d *door) faultRoutes() {
	route(d, operation("createFault", "POST /v1/faults", "Make SMTP misbehave for one inbox, run or address"),
		func(_ context.Context, in *struct{ Body inbox.FaultRequest }) (*reply[inbox.FaultRule], error) {
			rule, err := d.box.AddFault(in.Body)
			return answer(http.StatusCreated, rule, err)
		}, http.StatusCreated)
	route(d, operation("listFaults", "GET /v1/faults", "List the faults in force"),
		func(context.Context, *struct{}) (*reply[FaultList], error) {
			return answer(http.StatusOK, FaultList{d.box.Faults()}, nil)
		}, http.StatusOK)
	route(d, operation("endFault", "DELETE /v1/faults/{id}", "End a fault"),
		func(_ context.Context, in *byID) (*struct{}, error) { return nil, d.box.EndFault(in.ID) }, http.StatusNoContent)
}
