package web

import (
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/web/templates"
)

const (
	mostRuns     = 200
	mostAttempts = 100
)

func (d *door) runs(w http.ResponseWriter, r *http.Request) error {
	runs, err := d.box.Runs(mostRuns)
	if err != nil {
		return err
	}
	return d.show(w, r, http.StatusOK, d.page(r, templates.RunsSection, "Runs"), templates.Runs(d.place(r), runs))
}

func (d *door) run(w http.ResponseWriter, r *http.Request) error {
	history, err := d.box.History(r.Context(), r.PathValue("run"))
	if err != nil {
		return err
	}
	report, err := d.box.Summarize(r.Context(), history)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	from, _ := strconv.Atoi(query.Get("from")) // anything else is the start
	view := templates.NewTimeline(d.place(r), history, report, query.Get("only") == "failures", from)
	return d.show(w, r, http.StatusOK, d.page(r, templates.RunsSection, "Run "+history.ID), templates.Run(view))
}

func (d *door) refused(w http.ResponseWriter, r *http.Request) error {
	attempts, err := d.box.Attempts(mostAttempts)
	if err != nil {
		return err
	}
	page := d.page(r, templates.RefusedSection, "Refused deliveries")
	return d.show(w, r, http.StatusOK, page, templates.Refused(page.Place, d.box.Faults(), attempts))
}
