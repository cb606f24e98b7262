package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/store/storetest"
)

// addFiller stores enough mail for a search to use the index.
func addFiller(t *testing.T, db *store.Store, to string) {
	for range 2 * directMails {
		storetest.Add(t, db, "Subject: Welcome\r\n\r\nHello.", to)
	}
}

func findAll(t *testing.T, s *Searcher, term match.Term) []int64 {
	t.Helper()
	return find(t, s, Query{Span: store.Span{UpTo: s.db.Head()}, Term: term})
}

func TestLongAndDeepQueriesGetAnAnswer(t *testing.T) {
	db := storetest.Open(t)
	s := newSearcher(t, db, "test")
	addFiller(t, db, "other@example.com")
	want := []int64{storetest.Add(t, db, "\r\nneedle", "reader@example.com").Seq}
	for _, count := range []int{100, 3000} {
		chain, nested := match.Anywhere("needle"), match.Anywhere("needle")
		for i := range count {
			absent := match.Anywhere(fmt.Sprint("absent", i))
			chain = match.Or(chain, absent)
			nested = match.And(match.Or(nested, absent), match.Anywhere("need"))
		}
		for name, term := range map[string]match.Term{"chain": chain, "nested": nested} {
			if got := findAll(t, s, term); !slices.Equal(got, want) {
				t.Errorf("%s of %d: found %v", name, count, got)
			}
		}
	}
}

func TestAMailWithTooManyGramsIsStillFound(t *testing.T) {
	db := storetest.Open(t)
	s := newSearcher(t, db, "test")
	addFiller(t, db, "other@example.com")
	random := rand.New(rand.NewPCG(1, 2))
	var noise strings.Builder
	for range maxRowGrams {
		noise.WriteRune(0x4E00 + random.Int32N(20_000))
	}
	m := storetest.Add(t, db, "X-Kind: noise\r\n\r\n"+noise.String()+" needle", "reader@example.com")
	for _, term := range []match.Term{match.Anywhere("needle"), match.HeaderIs("X-Kind", "noise")} {
		if got := findAll(t, s, term); !slices.Equal(got, []int64{m.Seq}) {
			t.Errorf("found %v", got)
		}
	}
	if got := findAll(t, s, match.Anywhere("absent")); got != nil {
		t.Errorf("found %v for a word that no mail has", got)
	}
	blocks, err := db.Index.FindBlocks(store.Span{UpTo: db.Head()}, substringExpression("needle", nil), 10)
	if err != nil || len(blocks) != 0 {
		t.Errorf("the mail's grams were stored: %v, %v", blocks, err)
	}
}

func TestARunsSearchDoesNotWaitForTheIndex(t *testing.T) {
	db := storetest.Open(t)
	s := newSearcher(t, db, "test")
	addFiller(t, db, "user+run-r@example.com")
	check(t, s.index.Update(t.Context(), db.Head()))
	indexed := db.Index.Head()
	addFiller(t, db, "other@example.com")
	m := storetest.Add(t, db, "Subject: Verify\r\n\r\n", "user+run-r@example.com")
	got := findAll(t, s, match.And(match.InRun("r"), match.Subject.Includes("Verify")))
	if !slices.Equal(got, []int64{m.Seq}) || db.Index.Head() != indexed {
		t.Errorf("found %v, and indexed from %d to %d", got, indexed, db.Index.Head())
	}
}

func TestAMailThatKilledTheIndexerIsLeftToSearches(t *testing.T) {
	for crashes, wantSnippet := range map[int]bool{maxCrashes - 1: true, maxCrashes: false} {
		db := storetest.Open(t)
		s := newSearcher(t, db, "test")
		addFiller(t, db, "other@example.com")
		m := storetest.Add(t, db, "\r\nneedle"+strings.Repeat(" ", riskySize), "reader@example.com")
		for range crashes {
			// A killed process leaves what was stored while the parse ran.
			var left []byte
			check(t, s.index.guardParse(m, func(bool) (err error) {
				left, err = db.Settings.Get(parsingSetting)
				return err
			}))
			check(t, db.Settings.Set(parsingSetting, left))
		}
		if got := findAll(t, s, match.Anywhere("needle")); !slices.Equal(got, []int64{m.Seq}) {
			t.Errorf("after %d crashes: found %v", crashes, got)
		}
		stored, err := db.Messages.Get(m.Seq)
		if err != nil || (stored.Preview.Snippet != "") != wantSnippet {
			t.Errorf("after %d crashes: preview %+v, %v", crashes, stored.Preview, err)
		}
	}
}

func TestOnlyTheFirstListAfterABurstReadsItDirectly(t *testing.T) {
	db := storetest.Open(t)
	s := newSearcher(t, db, "test")
	var want []int64
	for i := range 2 * minBacklog {
		m := storetest.Add(t, db, fmt.Sprintf("\r\nword%d %s", i%100, strings.Repeat("filler ", 300)), "reader@example.com")
		if i%100 == 77 {
			want = append(want, m.Seq)
		}
	}
	q := Query{Span: store.Span{UpTo: db.Head()}, Term: match.Anywhere("word77"), ReadAhead: true}
	for _, wantIndexed := range []int64{0, db.Head()} {
		if got := find(t, s, q); !slices.Equal(got, want) || db.Index.Head() != wantIndexed {
			t.Errorf("found %v and indexed up to %d, want %v and %d", got, db.Index.Head(), want, wantIndexed)
		}
	}
}
