package web

import (
	"net/http"

	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/web/templates"
)

// These two checks use the network, so they run only when the user presses a button.

func (h *handlers) checkLinks(w http.ResponseWriter, r *http.Request) error {
	options := links.Options{
		OpenActionLink: r.FormValue(links.OptionActionLink) != "",
		OpenOneClick:   r.FormValue(links.OptionOneClick) != "",
	}
	report, err := h.checks.CheckLinks(r.Context(), r.PathValue("id"), options)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.LinkResults(report))
}

func (h *handlers) checkSpam(w http.ResponseWriter, r *http.Request) error {
	report, err := h.checks.CheckSpam(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.SpamResults(report))
}
