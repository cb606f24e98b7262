package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/problem"
)

const (
	deletedBy = "the inspector"
	// deleteDelay is a little longer than the script offers Undo, so that a last-moment click still arrives in time.
	deleteDelay = 8 * time.Second
)

// change applies the action in the path to the mail that the form selects, and responds with how many mails that is.
func (h *handlers) change(w http.ResponseWriter, r *http.Request) error {
	ids, err := h.selectedIDs(r)
	if err != nil {
		return err
	}
	count := len(ids)
	tag := r.PostForm.Get("tag")
	switch r.PathValue("action") {
	case "count": // for the question before a delete
	case "read":
		err = h.mails.SetRead(ids, true)
	case "unread":
		err = h.mails.SetRead(ids, false)
	case "delete":
		count, err = h.mails.Delete(ids, deletedBy)
	case "tag":
		err = h.mails.Retag(ids, func(tags []string) []string { return append(slices.Clip(tags), tag) })
	case "untag":
		err = h.mails.Retag(ids, func(tags []string) []string {
			isTag := func(other string) bool { return strings.EqualFold(other, tag) }
			return slices.DeleteFunc(slices.Clone(tags), isTag)
		})
	default:
		err = notFound(w, r)
	}
	if err != nil {
		return err
	}
	return writeJSON(w, map[string]int{"count": count})
}

// selectedIDs returns the form's id values. A form with the cursor upTo instead selects all mail that matches q and
// is not newer than that cursor, which leaves out what came after the user saw the list.
func (h *handlers) selectedIDs(r *http.Request) ([]string, error) {
	if err := r.ParseForm(); err != nil {
		return nil, problem.Invalid("bad_form", "The form cannot be read: %v.", err)
	}
	if !r.PostForm.Has("upTo") {
		return r.PostForm["id"], nil
	}
	upTo := r.PostForm.Get("upTo")
	if !h.mails.IsOwnCursor(upTo) {
		return nil, problem.Conflict("stale_list", "Nothing was changed: catcher has another database than this list shows.")
	}
	filter, err := match.Spec{Q: r.PostForm.Get("q")}.Filter()
	if err != nil {
		return nil, err
	}
	ids, err := h.mails.IDsUpTo(r.Context(), filter, upTo)
	pending := h.deletes.Pending()
	return slices.DeleteFunc(ids, func(id string) bool { return pending[id] != nil }), err
}

// deleteLater takes a mail off the list and deletes it after deleteDelay, whether or not the page is still open.
func (h *handlers) deleteLater(w http.ResponseWriter, r *http.Request) error {
	if err := h.deletes.Schedule(r.PathValue("id"), deleteDelay, deletedBy); err != nil {
		return err
	}
	w.WriteHeader(http.StatusAccepted)
	return nil
}

func (h *handlers) undoDelete(w http.ResponseWriter, r *http.Request) error {
	if err := h.deletes.Cancel(r.PathValue("id")); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
