package web

import (
	"context"
	"slices"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// A mail whose delete can still be undone is stored, but the inspector does not list or count it.

// listed is mail.Service.List without that mail. options must have a Limit.
func (h *handlers) listed(ctx context.Context, f match.Filter, options mail.ListOptions) (mail.Page, error) {
	pending := h.deletes.Pending()
	limit := options.Limit
	options.Limit += len(pending)
	page, err := h.mails.List(ctx, f, options)
	page.Messages = slices.DeleteFunc(page.Messages, func(m *message.Summary) bool { return pending[m.ID] != nil })
	page.Messages = page.Messages[:min(len(page.Messages), limit)]
	return page, err
}

// listedCounts is mail.Service.Counts without that mail.
func (h *handlers) listedCounts() (listed, unread int64) {
	listed, unread = h.mails.Counts()
	for _, m := range h.deletes.Pending() {
		listed--
		if !m.Read {
			unread--
		}
	}
	return listed, unread
}
