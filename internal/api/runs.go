package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/optional"
)

// RunRequest asks for a run.
type RunRequest struct {
	ID string `json:"id,omitempty" doc:"1 to 64 of A-Z a-z 0-9 . _ -. Default: a generated ID."`
}

// RunList is the newest runs.
type RunList struct {
	Runs []handoff.Run `json:"runs"`
}

type runHandlers struct {
	runs     *handoff.Runs
	basePath string
}

func (h runHandlers) register(r router) {
	op := operation("createRun", "POST /v1/runs", "Start a run, with a cursor")
	route(r, op, h.create, http.StatusCreated, http.StatusOK)

	op = operation("listRuns", "GET /v1/runs", "List runs, newest first")
	route(r, op, h.list, http.StatusOK)

	op = operation("getReport", "GET /v1/runs/{id}", "Get a run's report, safe to keep as a CI artifact")
	route(r, op, h.report, http.StatusOK)

	op = operation("deleteRun", "DELETE /v1/runs/{id}", "Delete a run and its mail, except mail that another run also has")
	route(r, op, h.delete, http.StatusNoContent)
}

type createRunInput struct {
	Body *RunRequest
}

func (h runHandlers) create(_ context.Context, in *createRunInput) (*response[handoff.Run], error) {
	run, created, err := h.runs.Start(optional.OrZero(in.Body).ID)
	if err != nil {
		return nil, err
	}
	if created {
		return respond(http.StatusCreated, run), nil
	}
	return respond(http.StatusOK, run), nil
}

type listRunsInput struct {
	Limit int `query:"limit" default:"1000" minimum:"1" maximum:"10000"`
}

func (h runHandlers) list(_ context.Context, in *listRunsInput) (*response[RunList], error) {
	runs, err := h.runs.Newest(in.Limit)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, RunList{Runs: runs}), nil
}

type reportInput struct {
	Site
	ID string `path:"id"`
}

func (h runHandlers) report(ctx context.Context, in *reportInput) (*response[*handoff.Report], error) {
	report, err := h.runs.Report(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	for i := range report.Receipts {
		in.setRunURL(&report.Receipts[i], h.basePath)
	}
	return respond(http.StatusOK, report), nil
}

func (h runHandlers) delete(ctx context.Context, in *idInput) (*noContent, error) {
	return nil, h.runs.Delete(ctx, in.ID, "DELETE /v1/runs/{id}")
}
