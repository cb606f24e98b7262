package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/problem"
)

// change applies the action in the path to the mail that the form selects.
func (h *handlers) change(w http.ResponseWriter, r *http.Request) error {
	ids, err := h.selectedIDs(r)
	if err != nil {
		return err
	}
	tag := r.PostForm.Get("tag")
	switch r.PathValue("action") {
	case "read":
		err = h.mails.SetRead(ids, true)
	case "unread":
		err = h.mails.SetRead(ids, false)
	case "delete":
		_, err = h.mails.Delete(ids, "the inspector")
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
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// selectedIDs returns the form's id values or, if it has the field all, the IDs of all mail that matches q.
func (h *handlers) selectedIDs(r *http.Request) ([]string, error) {
	if err := r.ParseForm(); err != nil {
		return nil, problem.Invalid("bad_form", "The form cannot be read: %v.", err)
	}
	if !r.PostForm.Has("all") {
		return r.PostForm["id"], nil
	}
	filter, err := match.Spec{Q: r.PostForm.Get("q")}.Filter()
	if err != nil {
		return nil, err
	}
	return h.mails.IDs(r.Context(), filter)
}
