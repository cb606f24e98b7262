package web

import (
	"net/http"
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/web/templates"
)

// Relay describes the server that the JSON API releases mail to.
type Relay struct {
	Server    string
	AllowList []string
	Allows    func(address string) bool
}

// releaseDialog suggests only recipients who are allowed and cannot have the mail yet, so that a second copy is sent
// only to an address that was typed.
func (h *handlers) releaseDialog(w http.ResponseWriter, r *http.Request) error {
	relay := h.options.Relay
	if relay == nil {
		return problem.Conflict("no_relay", "There is no server to send to: start catcher with --relay and --relay-allow.")
	}
	m, err := h.mails.Summary(r.PathValue("id"))
	if err != nil {
		return err
	}
	earlier, err := h.releases.List(m)
	if err != nil {
		return err
	}
	earlier = slices.DeleteFunc(earlier, func(r message.Release) bool { return r.Outcome == message.ReleaseFailed })

	form := templates.ReleaseForm{Server: relay.Server, AllowList: relay.AllowList, Earlier: earlier}
	for _, address := range m.Envelope.To {
		mayHaveIt := slices.ContainsFunc(earlier, func(r message.Release) bool { return r.IsFor(address) })
		if relay.Allows(address) && !mayHaveIt {
			form.Suggested = append(form.Suggested, address)
		}
	}
	return render(w, r, http.StatusOK, templates.ReleaseDialog(form))
}
