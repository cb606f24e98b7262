package mailpit

import (
	"errors"
	"net/http"

	"github.com/catcher-mail/catcher/internal/compat/legacy"
	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/match"
)

// idsToChange returns the IDs of the mail that matches a search. It rejects an empty search such as "to:", which
// usually comes from a variable that was not set.
func (h *handlers) idsToChange(r *http.Request, search string) ([]string, error) {
	filter, err := parseSearch(search, r.URL.Query().Get("tz"))
	if err != nil {
		return nil, err
	}
	if filter.IsEmpty() {
		return nil, wire.BadRequest("The search %.60q is empty and would match all mail, so nothing was changed.", search)
	}
	return h.mails.IDs(r.Context(), filter)
}

// setRead changes the mail named by IDs or by Search or, with neither, all mail.
func (h *handlers) setRead(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Read   bool
		IDs    []string
		Search string
	}
	err := readJSON(r, &body, false)
	if err != nil {
		return err
	}
	ids := body.IDs
	switch {
	case len(ids) > 0 && body.Search != "":
		return wire.BadRequest("Pass IDs or Search, not both.")
	case body.Search != "":
		ids, err = h.idsToChange(r, body.Search)
	case len(ids) == 0:
		ids, err = h.mails.IDs(r.Context(), match.Filter{})
	}
	if err != nil {
		return err
	}
	if err := h.mails.SetRead(ids, body.Read); err != nil {
		return err
	}
	return writeOK(w)
}

// deleteMessages is MailHog's route too.
func (h *handlers) deleteMessages(w http.ResponseWriter, r *http.Request) error {
	const deletedBy = "DELETE /api/v1/messages"
	var body struct{ IDs []string }
	err := readJSON(r, &body, true)
	if err != nil && !errors.Is(err, errNoBody) {
		return err
	}
	if len(body.IDs) == 0 {
		err = h.mails.DeleteAll(r.Context(), deletedBy)
	} else {
		_, err = h.mails.Delete(body.IDs, deletedBy)
	}
	if err != nil || h.mayExpectMailHog(r) {
		return err
	}
	return writeOK(w)
}

// mayExpectMailHog reports whether the caller may need MailHog's empty answer in place of "ok". The npm package
// mailhog does, since it parses any body as JSON. Unlike Mailpit's clients, it sends no Accept header.
func (h *handlers) mayExpectMailHog(r *http.Request) bool {
	if h.options.StartedAs == legacy.Unknown {
		return r.Header.Get("Accept") == ""
	}
	return h.options.StartedAs == legacy.MailHog
}

func (h *handlers) deleteMatching(w http.ResponseWriter, r *http.Request) error {
	ids, err := h.idsToChange(r, r.URL.Query().Get("query"))
	if err != nil {
		return err
	}
	if _, err := h.mails.Delete(ids, "DELETE /api/v1/search"); err != nil {
		return err
	}
	return writeOK(w)
}
