package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// change does one thing to the mail that a form names: each id or, with all, every match of q.
func (d *door) change(w http.ResponseWriter, r *http.Request) error {
	ids, err := d.chosen(r)
	if err != nil {
		return err
	}
	tag := r.PostForm.Get("tag")
	switch r.PathValue("action") {
	case "read":
		err = d.box.SetRead(ids, true)
	case "unread":
		err = d.box.SetRead(ids, false)
	case "delete":
		_, err = d.box.Delete(ids, "the inspector")
	case "tag":
		err = d.box.Retag(ids, func(tags []string) []string { return append(slices.Clip(tags), tag) })
	case "untag":
		err = d.box.Retag(ids, func(tags []string) []string {
			return slices.DeleteFunc(slices.Clone(tags), func(other string) bool { return strings.EqualFold(other, tag) })
		})
	default:
		err = notFound(w, r)
	}
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (d *door) chosen(r *http.Request) ([]string, error) {
	if err := r.ParseForm(); err != nil {
		return nil, refusal.Invalid("bad_form", "The form cannot be read: %v.", err)
	}
	if !r.PostForm.Has("all") {
		return r.PostForm["id"], nil
	}
	filter, err := match.Spec{Q: r.PostForm.Get("q")}.Filter()
	if err != nil {
		return nil, err
	}
	return d.box.IDs(r.Context(), filter)
}
