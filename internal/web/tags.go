package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/web/templates"
)

// tags renders the entries of the Tags menu. The script asks when the menu opens, since counting reads every tag.
func (h *handlers) tags(w http.ResponseWriter, r *http.Request) error {
	tags, err := h.mails.Tags(-1)
	if err != nil {
		return err
	}
	slices.SortStableFunc(tags, func(a, b mail.Tag) int { return cmp.Compare(b.Count, a.Count) })
	var named, fromAddresses []mail.Tag
	for _, tag := range tags {
		if tag.FromAddress {
			fromAddresses = append(fromAddresses, tag)
		} else {
			named = append(named, tag)
		}
	}
	return render(w, r, http.StatusOK, templates.TagEntries(h.location(r), named, fromAddresses))
}
