package web

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/web/templates"
)

const (
	pageSize = 50
	mostTags = 50
	// repeatWindow tells a double send from someone asking for the same mail again later.
	repeatWindow = time.Minute
)

func (d *door) home(w http.ResponseWriter, r *http.Request) error {
	at := d.place(r)
	if after := r.URL.Query().Get("after"); after != "" {
		return d.turnToNewer(w, r, at, after)
	}
	if r.Header.Get(regionHeader) == "list" {
		list, err := d.list(r.Context(), at)
		if err != nil {
			return err
		}
		return render(w, r, http.StatusOK, templates.Rows(list))
	}
	stored, _ := d.box.Counts()
	return d.showBesideList(w, r, http.StatusOK, "", templates.Home(at, d.settings(r), stored == 0))
}

func (d *door) showBesideList(w http.ResponseWriter, r *http.Request, status int, title string, content templ.Component) error {
	page := d.page(r, templates.MailSection, title)
	if r.Header.Get(regionHeader) == "" {
		var err error
		if page.List, err = d.list(r.Context(), page.Place); err != nil {
			return err
		}
	}
	return d.show(w, r, status, page, content)
}

// list reads one page. It never counts a search's matches, so its cost does not grow with the store.
func (d *door) list(ctx context.Context, at templates.Place) (*templates.List, error) {
	list := &templates.List{Place: at}
	list.Stored, list.Unread = d.box.Counts()
	var err error
	if list.Tags, err = d.box.Tags(mostTags); err != nil {
		return nil, err
	}
	term, err := match.ParseSearch(at.Search)
	if err != nil {
		list.Hint = err.Error()
		return list, nil
	}
	page, err := d.box.List(ctx, match.Where(term), inbox.ListOptions{Limit: pageSize + 1, Before: at.Before})
	if err != nil {
		return nil, err
	}
	list.Messages, list.Repeats = page.Messages, repeats(page.Messages)
	if list.HasOlder = len(page.Messages) > pageSize; list.HasOlder {
		list.Messages = page.Messages[:pageSize]
	}
	return list, nil
}

// turnToNewer redirects to the page that ends just above a cursor, so that every page is named by before alone.
func (d *door) turnToNewer(w http.ResponseWriter, r *http.Request, at templates.Place, after string) error {
	filter, err := match.Spec{Q: at.Search, After: after}.Filter()
	if err != nil {
		return err
	}
	newer, err := d.box.List(r.Context(), filter, inbox.ListOptions{Limit: pageSize + 1, Oldest: true, Bare: true})
	if err != nil {
		return err
	}
	before := ""
	if len(newer.Messages) > pageSize {
		before = newer.Messages[pageSize].Cursor
	}
	http.Redirect(w, r, at.Page(before), http.StatusFound)
	return nil
}

// repeats maps the ID of each mail that repeats another to that one's. The mails are newest first.
func repeats(mails []*message.Summary) map[string]string {
	received := func(id string) time.Time {
		return mails[slices.IndexFunc(mails, func(m *message.Summary) bool { return m.ID == id })].ReceivedAt
	}
	earlier := map[string]string{}
	for _, group := range match.Duplicates(mails) {
		for i, id := range group[:len(group)-1] {
			if received(id).Sub(received(group[i+1])) <= repeatWindow {
				earlier[id] = group[i+1]
			}
		}
	}
	return earlier
}
