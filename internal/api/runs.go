package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/optional"
)

// RunRequest asks for a run.
type RunRequest struct {
	ID string `json:"id,omitempty" doc:"1 to 64 of A-Z a-z 0-9 . _ -; made up unless told."`
}

// RunList is the newest runs.
type RunList struct {
	Runs []inbox.Run `json:"runs"`
}

func (d *door) runRoutes() {
	route(d, operation("createRun", "POST /v1/runs", "Start a run, with a cursor"), d.createRun, http.StatusCreated, http.StatusOK)
	route(d, operation("listRuns", "GET /v1/runs", "List runs, newest first"), d.listRuns, http.StatusOK)
	route(d, operation("getReport", "GET /v1/runs/{id}", "Get a run's report, safe to keep as a CI artifact"), d.getReport, http.StatusOK)
	route(d, operation("deleteRun", "DELETE /v1/runs/{id}", "Delete a run with its mail, but for mail that another run has too"),
		func(ctx context.Context, in *byID) (*struct{}, error) {
			return nil, d.box.DeleteRun(ctx, in.ID, "DELETE /v1/runs/{id}")
		}, http.StatusNoContent)
}

func (d *door) createRun(_ context.Context, in *struct{ Body *RunRequest }) (*reply[inbox.Run], error) {
	run, created, err := d.box.StartRun(optional.OrZero(in.Body).ID)
	if created {
		return answer(http.StatusCreated, run, err)
	}
	return answer(http.StatusOK, run, err)
}

func (d *door) listRuns(_ context.Context, in *struct {
	Limit int `query:"limit" default:"1000" minimum:"1" maximum:"10000"`
},
) (*reply[RunList], error) {
	runs, err := d.box.Runs(in.Limit)
	return answer(http.StatusOK, RunList{runs}, err)
}

func (d *door) getReport(ctx context.Context, in *struct {
	Site
	ID string `path:"id"`
},
) (*reply[*inbox.Report], error) {
	report, err := d.box.Report(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	for i := range report.Receipts {
		d.linkRun(in.Site, &report.Receipts[i])
	}
	return answer(http.StatusOK, report, nil)
}
