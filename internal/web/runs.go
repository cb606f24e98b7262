package web

import (
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/web/templates"
)

const maxRuns = 200

func (h *handlers) listRuns(w http.ResponseWriter, r *http.Request) error {
	runs, err := h.runs.Newest(maxRuns)
	if err != nil {
		return err
	}
	page := h.page(r, templates.RunsSection, "Runs")
	return h.show(w, r, http.StatusOK, page, templates.Runs(page.Location, runs))
}

func (h *handlers) run(w http.ResponseWriter, r *http.Request) error {
	history, err := h.runs.History(r.Context(), r.PathValue("run"))
	if err != nil {
		return err
	}
	report, err := h.runs.Summarize(r.Context(), history)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	from, _ := strconv.Atoi(query.Get("from")) // 0, the first entry, unless it is a number
	options := templates.TimelineOptions{OnlyFailures: query.Get("only") == "failures", From: from, At: query.Get("at")}
	page := h.page(r, templates.RunsSection, "Run "+history.ID)
	timeline := templates.NewTimeline(page.Location, history, report, options)
	return h.show(w, r, http.StatusOK, page, templates.Run(timeline))
}
