package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/store/storetest"
)

func TestASampleNarrowsAQueryToItsRareGrams(t *testing.T) {
	const common, rare = "please confirm order ", "zqxjkvw"
	db := storetest.Open(t)
	s := newSearcher(t, db, "")
	var withRare int64
	for i := range 32 * store.IndexBlockSize {
		if i == 100 {
			withRare = storetest.Add(t, db, "\r\n"+common+rare, "a@example.com").Seq
		}
		storetest.Add(t, db, fmt.Sprint("\r\n", common, i), "a@example.com")
	}
	check(t, s.index.Update(t.Context(), db.Head()))
	taken, err := s.index.takeSample(db.Head(), db.Head())
	check(t, err)
	s.index.sample.Store(taken)

	gramsOf := func(text string, sample *sample) []string {
		return strings.Fields(strings.Trim(substringExpression(text, sample), "()"))
	}
	chosen := gramsOf(common+rare, taken)
	rareGrams := gramsOf("r "+rare, nil)
	isCommon := func(g string) bool { return !slices.Contains(rareGrams, g) }
	if len(chosen) != 4 || slices.ContainsFunc(chosen, isCommon) {
		t.Errorf("the query has %v, want four of %v", chosen, rareGrams)
	}
	if chosen := gramsOf(common, taken); len(chosen) != maxQueryGrams {
		t.Errorf("a query with no rare gram has %d, want %d", len(chosen), maxQueryGrams)
	}

	// The last has the chosen grams but not the others, so only the mail's text can rule it out.
	for text, want := range map[string][]int64{common + rare: {withRare}, rare: {withRare}, "order confirm order " + rare: nil} {
		q := Query{Span: store.Span{UpTo: db.Head(), Newest: true}, Term: match.Body.Includes(text)}
		if got := find(t, s, q); !slices.Equal(got, want) {
			t.Errorf("%q: found %v, want %v", text, got, want)
		}
	}
}
