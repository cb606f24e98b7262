package web

import (
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/verdict"
	"github.com/catcher-mail/catcher/web/templates"
)

const (
	pageSize = 50
	maxTags  = 50
	// duplicateWindow separates a double send from a user who asks for the same mail again later.
	duplicateWindow = time.Minute
)

func (h *handlers) home(w http.ResponseWriter, r *http.Request) error {
	location := h.location(r)
	after := r.URL.Query().Get("after")
	if after != "" {
		return h.redirectToNewer(w, r, location, after)
	}
	if r.Header.Get(regionHeader) == "list" {
		list, err := h.list(r.Context(), location)
		if err != nil {
			return err
		}
		return render(w, r, http.StatusOK, templates.Rows(list))
	}
	stored, _ := h.mails.Counts()
	return h.showBesideList(w, r, http.StatusOK, "", templates.Home(location, h.ports(r), stored == 0))
}

func (h *handlers) showBesideList(
	w http.ResponseWriter, r *http.Request, status int, title string, content templ.Component,
) error {
	page := h.page(r, templates.MailSection, title)
	if r.Header.Get(regionHeader) == "" {
		list, err := h.list(r.Context(), page.Location)
		if err != nil {
			return err
		}
		page.List = list
	}
	return h.show(w, r, status, page, content)
}

// list reads one page. It never counts a search's matches, so its cost does not grow with the store.
func (h *handlers) list(ctx context.Context, location templates.Location) (*templates.List, error) {
	tags, err := h.mails.Tags(maxTags)
	if err != nil {
		return nil, err
	}
	list := &templates.List{Location: location, Tags: tags}
	list.Stored, list.Unread = h.mails.Counts()
	term, err := match.ParseSearch(location.Search)
	if err != nil {
		list.Hint = err.Error()
		return list, nil
	}
	page, err := h.mails.List(ctx, match.Where(term), mail.ListOptions{Limit: pageSize + 1, Before: location.Before})
	if err != nil {
		return nil, err
	}
	list.Messages = page.Messages
	list.DuplicateOf = findDuplicates(page.Messages)
	list.HasOlder = len(page.Messages) > pageSize
	if list.HasOlder {
		list.Messages = page.Messages[:pageSize]
	}
	return list, nil
}

// redirectToNewer redirects to the page that ends just above a cursor, so that page URLs need only before.
func (h *handlers) redirectToNewer(
	w http.ResponseWriter, r *http.Request, location templates.Location, after string,
) error {
	filter, err := match.Spec{Q: location.Search, After: after}.Filter()
	if err != nil {
		return err
	}
	newer, err := h.mails.List(r.Context(), filter, mail.ListOptions{Limit: pageSize + 1, Oldest: true, SkipPreview: true})
	if err != nil {
		return err
	}
	before := ""
	if len(newer.Messages) > pageSize {
		before = newer.Messages[pageSize].Cursor
	}
	http.Redirect(w, r, location.Page(before), http.StatusFound)
	return nil
}

// findDuplicates maps the ID of each duplicate to the ID of the earlier mail. mails must be newest first.
func findDuplicates(mails []*message.Summary) map[string]string {
	receivedAt := map[string]time.Time{}
	for _, m := range mails {
		receivedAt[m.ID] = m.ReceivedAt
	}
	duplicateOf := map[string]string{}
	for _, group := range verdict.Duplicates(mails) {
		for i, id := range group[:len(group)-1] {
			earlier := group[i+1]
			if receivedAt[id].Sub(receivedAt[earlier]) <= duplicateWindow {
				duplicateOf[id] = earlier
			}
		}
	}
	return duplicateOf
}
