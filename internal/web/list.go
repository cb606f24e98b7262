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
	// heldHeader has the cursor of the list that the script is holding still.
	heldHeader = "Catcher-Held-At"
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
		list, err := h.list(r.Context(), location, r.Header.Get(heldHeader))
		if err != nil {
			return err
		}
		return render(w, r, http.StatusOK, templates.Rows(list))
	}
	stored, _ := h.listedCounts()
	return h.showBesideList(w, r, http.StatusOK, "", templates.Home(location, h.ports(r), stored == 0))
}

func (h *handlers) showBesideList(
	w http.ResponseWriter, r *http.Request, status int, title string, content templ.Component,
) error {
	page := h.page(r, templates.MailSection, title)
	if r.Header.Get(regionHeader) == "" {
		list, err := h.list(r.Context(), page.Location, "")
		if err != nil {
			return err
		}
		page.List = list
	}
	return h.show(w, r, status, page, content)
}

// list reads one page. Given the cursor of an earlier read as heldAt, it reads the same page as it is now, and only
// counts the mail that has come since.
func (h *handlers) list(ctx context.Context, location templates.Location, heldAt string) (*templates.List, error) {
	tags, err := h.mails.TagNames(1)
	if err != nil {
		return nil, err
	}
	list := &templates.List{Location: location, HasTags: len(tags) > 0}
	list.Stored, _ = h.listedCounts()
	term, err := match.ParseSearch(location.Search)
	if err != nil {
		list.Hint = err.Error()
		return list, nil
	}
	if !h.mails.IsOwnCursor(heldAt) {
		heldAt = ""
	}
	filter := match.Where(term)
	page, err := h.listed(ctx, filter, mail.ListOptions{Limit: pageSize + 1, Before: location.Before, UpTo: heldAt})
	if err != nil {
		return nil, err
	}
	list.Cursor = page.Cursor
	list.Messages = page.Messages[:min(len(page.Messages), pageSize)]
	list.DuplicateOf = findDuplicates(page.Messages)
	list.HasOlder = len(page.Messages) > pageSize

	list.Matches = len(list.Messages)
	hasOtherPages := list.HasOlder || location.Before != ""
	if location.Search != "" && hasOtherPages {
		if list.Matches, err = h.count(ctx, filter, list.Cursor); err != nil {
			return nil, err
		}
	}
	if heldAt != "" && location.Before == "" {
		filter.After = heldAt
		list.Arrived, err = h.count(ctx, filter, "")
	}
	return list, err
}

// count stops just past templates.MaxCounted, so that its cost does not grow with the store.
func (h *handlers) count(ctx context.Context, filter match.Filter, upTo string) (int, error) {
	page, err := h.listed(ctx, filter, mail.ListOptions{Limit: templates.MaxCounted + 1, UpTo: upTo, SkipPreview: true})
	return len(page.Messages), err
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
