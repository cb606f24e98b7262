package mailpit

import (
	"net/http"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/view"
)

// sortedTags returns tags in alphabetical order, each once.
func sortedTags(tags []string) []string {
	compare := func(a, b string) int { return strings.Compare(fold.Case(a), fold.Case(b)) }
	sorted := append([]string{}, tags...)
	slices.SortStableFunc(sorted, compare)
	return slices.CompactFunc(sorted, func(a, b string) bool { return compare(a, b) == 0 })
}

func (h *handlers) tags(w http.ResponseWriter, _ *http.Request) error {
	names, err := h.mails.TagNames(-1)
	if err != nil {
		return err
	}
	return wire.JSON(w, view.OrEmpty(names))
}

func (h *handlers) setTags(w http.ResponseWriter, r *http.Request) error {
	var body struct{ IDs, Tags []string }
	if err := readJSON(r, &body, false); err != nil {
		return err
	}
	replace := func([]string) []string { return body.Tags }
	if err := h.mails.Retag(body.IDs, replace); err != nil {
		return err
	}
	return writeOK(w)
}

func (h *handlers) renameTag(w http.ResponseWriter, r *http.Request) error {
	var body struct{ Name string }
	if err := readJSON(r, &body, false); err != nil {
		return err
	}
	if match.CleanTag(body.Name) == "" {
		return wire.BadRequest("Pass the tag's new Name.")
	}
	if err := h.replaceTag(r, body.Name); err != nil {
		return err
	}
	return writeOK(w)
}

func (h *handlers) deleteTag(w http.ResponseWriter, r *http.Request) error {
	if err := h.replaceTag(r); err != nil {
		return err
	}
	return writeOK(w)
}

// replaceTag removes the tag in the path from all mail, and adds the replacements to that mail.
func (h *handlers) replaceTag(r *http.Request, replacements ...string) error {
	old := r.PathValue("tag")
	ids, err := h.mails.IDs(r.Context(), match.Where(match.Tagged(old)))
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return problem.New(http.StatusBadRequest, "unknown_tag", "No mail has the tag %.60q.", old)
	}
	return h.mails.Retag(ids, func(tags []string) []string {
		kept := slices.DeleteFunc(tags, func(tag string) bool { return fold.Case(tag) == fold.Case(old) })
		return append(kept, replacements...)
	})
}
