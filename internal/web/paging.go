package web

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/web/templates"
)

// redirectToNewer redirects to the page that ends just above a cursor, so that page URLs need only before.
func (h *handlers) redirectToNewer(
	w http.ResponseWriter, r *http.Request, location templates.Location, after string,
) error {
	_, before, err := h.pageAbove(r.Context(), location.Search, after)
	if err != nil {
		return err
	}
	http.Redirect(w, r, location.Page(before), http.StatusFound)
	return nil
}

// neighbour responds with the ID of the next older or newer match from a cursor, and the URL that shows it beside its
// page. Both are empty if there is none. The script asks when the list does not have that row.
func (h *handlers) neighbour(w http.ResponseWriter, r *http.Request) error {
	location := h.location(r)
	from := r.URL.Query().Get("from")
	var id string
	var err error
	if r.URL.Query().Get("direction") == "newer" {
		id, location.Before, err = h.pageAbove(r.Context(), location.Search, from)
	} else {
		location.Before = from
		id, err = h.newestBefore(r.Context(), location.Search, from)
	}
	if err != nil {
		return err
	}
	if id == "" {
		return writeJSON(w, map[string]string{})
	}
	return writeJSON(w, map[string]string{"id": id, "url": location.Open(id)})
}

// pageAbove finds the page that ends just above a cursor. It returns the ID of that page's oldest mail, and the
// page's before cursor, which is empty for the newest page.
func (h *handlers) pageAbove(ctx context.Context, search, cursor string) (oldestID, before string, err error) {
	filter, err := match.Spec{Q: search, After: cursor}.Filter()
	if err != nil {
		return "", "", err
	}
	page, err := h.listed(ctx, filter, mail.ListOptions{Limit: pageSize + 1, Oldest: true, SkipPreview: true})
	if err != nil || len(page.Messages) == 0 {
		return "", "", err
	}
	if len(page.Messages) > pageSize {
		before = page.Messages[pageSize].Cursor
	}
	return page.Messages[0].ID, before, nil
}

func (h *handlers) newestBefore(ctx context.Context, search, cursor string) (id string, err error) {
	filter, err := match.Spec{Q: search}.Filter()
	if err != nil {
		return "", err
	}
	page, err := h.listed(ctx, filter, mail.ListOptions{Limit: 1, Before: cursor, SkipPreview: true})
	if err != nil || len(page.Messages) == 0 {
		return "", err
	}
	return page.Messages[0].ID, nil
}

// redirectSearch serves Mailpit's URL of a search.
func (h *handlers) redirectSearch(w http.ResponseWriter, r *http.Request) error {
	http.Redirect(w, r, h.location(r).Page(""), http.StatusFound)
	return nil
}
