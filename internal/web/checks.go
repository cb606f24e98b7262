package web

import (
	"net/http"

	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/web/templates"
)

// These two checks use the network, so they run only when a button asks.

func (d *door) checkLinks(w http.ResponseWriter, r *http.Request) error {
	report, err := d.box.CheckLinks(r.Context(), r.PathValue("id"), links.Options{})
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.LinkResults(report))
}

func (d *door) checkSpam(w http.ResponseWriter, r *http.Request) error {
	report, err := d.box.CheckSpam(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.SpamResults(report))
}
