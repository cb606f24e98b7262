package mailpit

import (
	"net/http"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/view"
)

// sortedTags gives tags in alphabetical order, each once.
func sortedTags(tags []string) []string {
	compare := func(a, b string) int { return strings.Compare(fold.Case(a), fold.Case(b)) }
	sorted := append([]string{}, tags...)
	slices.SortStableFunc(sorted, compare)
	return slices.CompactFunc(sorted, func(a, b string) bool { return compare(a, b) == 0 })
}

func (d *door) tags(w http.ResponseWriter, _ *http.Request) error {
	names, err := d.box.TagNames(-1)
	if err != nil {
		return err
	}
	return wire.JSON(w, view.OrEmpty(names))
}

func (d *door) setTags(w http.ResponseWriter, r *http.Request) error {
	var body struct{ IDs, Tags []string }
	if err := readJSON(r, &body, false); err != nil {
		return err
	}
	return done(w, d.box.Retag(body.IDs, func([]string) []string { return body.Tags }))
}

func (d *door) renameTag(w http.ResponseWriter, r *http.Request) error {
	var body struct{ Name string }
	if err := readJSON(r, &body, false); err != nil {
		return err
	}
	if match.CleanTag(body.Name) == "" {
		return wire.BadRequest("Give the tag's new Name.")
	}
	return done(w, d.replaceTag(r, body.Name))
}

func (d *door) deleteTag(w http.ResponseWriter, r *http.Request) error {
	return done(w, d.replaceTag(r))
}

// replaceTag takes the path's tag off all mail, and puts others on in its place.
func (d *door) replaceTag(r *http.Request, others ...string) error {
	old := r.PathValue("tag")
	ids, err := d.box.IDs(r.Context(), match.Where(match.Tagged(old)))
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return refusal.New(http.StatusBadRequest, "unknown_tag", "No mail has the tag %.60q.", old)
	}
	return d.box.Retag(ids, func(tags []string) []string {
		return append(slices.DeleteFunc(tags, func(tag string) bool { return fold.Case(tag) == fold.Case(old) }), others...)
	})
}
