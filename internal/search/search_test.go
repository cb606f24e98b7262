package search

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/content"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/store/storetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSearcher(t *testing.T, db *store.Store, release string) *Searcher {
	t.Helper()
	loader := content.NewLoader(db)
	index, err := OpenIndex(db, loader, release, slog.New(slog.DiscardHandler))
	check(t, err)
	return New(db, loader, index)
}

func find(t *testing.T, s *Searcher, q Query) (seqs []int64) {
	t.Helper()
	found, err := s.Summaries(t.Context(), q)
	check(t, err)
	for _, m := range found {
		seqs = append(seqs, m.Seq)
	}
	return seqs
}

// generator makes random mails and terms from one small vocabulary, so that they often meet.
type generator struct{ *rand.Rand }

func (g generator) word() string {
	common := strings.Fields("reset password Résumé resume invoice 验证码 密码 ПАРОЛЬ Straße ab x welcome 482913 confirm")
	i := min(g.IntN(74), g.IntN(74))
	if i < len(common) {
		return common[i]
	}
	return fmt.Sprintf("rare%dword", i)
}

func (g generator) partOfWord() string {
	runes := []rune(g.word())
	start := g.IntN(len(runes))
	return string(runes[start : start+1+g.IntN(len(runes)-start)])
}

func (g generator) address() string {
	return fmt.Sprintf("user%d+run-r%d@d%d.example.com", g.IntN(3), g.IntN(2), g.IntN(2))
}

func (g generator) mail() string {
	return fmt.Sprintf("Subject: %s %s\r\nX-Kind: %s\r\n\r\nYour code: %s\r\n%s %s",
		g.word(), g.word(), g.word(), g.word(), g.word(), g.word())
}

func (g generator) leaf() match.Term {
	regex, _ := match.SubjectRegex("^(" + g.word() + "|" + g.word() + ") .+")
	hasCode, _ := match.Has("code")
	leaves := []match.Term{
		match.Anywhere(g.partOfWord()), match.Anywhere(g.word() + " " + g.word()),
		match.Subject.Includes(g.word()), match.Body.Includes(strings.ToUpper(g.word())),
		match.To(g.address()), match.To("*@d1.example.com"), match.InRun("R1"),
		match.HeaderIs("x-kind", g.word()), regex, hasCode, match.Read(),
	}
	return leaves[g.IntN(len(leaves))]
}

func (g generator) term(depth int) match.Term {
	switch kind := g.IntN(6); {
	case depth == 0 || kind < 2:
		return g.leaf()
	case kind == 2:
		return match.Not(g.term(depth - 1))
	case kind == 3:
		return match.Or(g.term(depth-1), g.term(depth-1))
	}
	return match.And(g.term(depth-1), g.term(depth-1))
}

// churn adds, reads and deletes mail, whole blocks of it too.
func (g generator) churn(t *testing.T, db *store.Store, round int) {
	var doomed, read []int64
	for range 90 {
		m := storetest.Add(t, db, g.mail(), g.address())
		if g.IntN(4) == 0 {
			doomed = append(doomed, 1+g.Int64N(m.Seq))
		} else if g.IntN(3) == 0 {
			read = append(read, m.Seq)
		}
	}
	for seq := range int64(2 * store.IndexBlockSize) {
		doomed = append(doomed, int64(40*round)+seq)
	}
	_, deleteErr := db.Messages.Delete(doomed, "a test")
	_, readErr := db.Messages.SetRead(read, true)
	check(t, errors.Join(deleteErr, readErr))
}

// parseAll loads every part of every mail from its bytes, without the index.
func parseAll(t *testing.T, s *Searcher) (all []*match.Mail) {
	summaries, err := s.db.Messages.Page(store.Span{UpTo: s.db.Head()}, store.Selection{}, -1)
	check(t, err)
	for _, summary := range summaries {
		summary.Preview = nil
		m := s.loader.Mail(summary)
		check(t, m.Load(t.Context(), match.PartBody, match.PartPreview, match.PartSearchText))
		m.Close()
		all = append(all, &m.Mail)
	}
	return all
}

// Postings and the index only skip: a search finds what testing every mail would.
func TestASearchAgreesWithTestingEveryMail(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	db := storetest.Open(t)
	for round, release := range []string{"one", "one", "two", "two"} {
		s := newSearcher(t, db, release)
		g.churn(t, db, round)
		if round%2 == 1 {
			_, err := db.Index.Sweep()
			check(t, err)
		}
		all := parseAll(t, s)
		for range 160 {
			span := store.Span{After: g.Int64N(40), UpTo: db.Head() - g.Int64N(20), Newest: g.IntN(2) == 0}
			q := Query{Span: span, Term: g.term(2), Limit: g.IntN(2) * g.IntN(30)}
			var want []int64
			for _, m := range all {
				answer, _ := q.Term.Evaluate(m)
				if answer == match.Yes && q.After < m.Seq && m.Seq <= q.UpTo {
					want = append(want, m.Seq)
				}
			}
			if q.Newest {
				slices.Reverse(want)
			}
			if q.Limit > 0 {
				want = want[:min(q.Limit, len(want))]
			}
			if got := find(t, s, q); !slices.Equal(got, want) {
				t.Fatalf("%s in %+v = %v, want %v", q.Term, q.Span, got, want)
			}
		}
	}
}

func TestHugeTextsAreSearchedWithoutBeingKept(t *testing.T) {
	db := storetest.Open(t)
	s := newSearcher(t, db, "")
	huge := storetest.Add(t, db, "\r\n"+strings.Repeat("filler words\r\n", 200_000)+"needle")
	for range directMails {
		storetest.Add(t, db, "\r\nfiller")
	}
	for _, term := range []match.Term{match.Anywhere("needle"), match.Body.Includes("words needle")} {
		if got := find(t, s, Query{Span: store.Span{UpTo: db.Head()}, Term: term}); !slices.Equal(got, []int64{huge.Seq}) {
			t.Errorf("%s found %v", term, got)
		}
	}
	if texts, err := db.Index.Texts(store.Span{UpTo: huge.Seq}); err != nil || texts[0].Text != "" {
		t.Errorf("the text is kept, %v", err)
	}
}

func TestAnUpgradeExtractsCodesAgain(t *testing.T) {
	db := storetest.Open(t)
	m := storetest.Add(t, db, "\r\nYour code is 482913.")
	newSearcher(t, db, "old")
	outdated := store.IndexedMail{Seq: m.Seq, Preview: message.Preview{Code: "482"}, Text: "x"}
	check(t, db.Index.Add([]store.IndexRow{{Mails: []store.IndexedMail{outdated}}}, m.Seq))

	for _, step := range []struct{ release, want string }{{"old", "482"}, {"new", "482913"}} {
		check(t, newSearcher(t, db, step.release).index.Update(t.Context(), m.Seq))
		if got, err := db.Messages.Get(m.Seq); err != nil || got.Preview.Code != step.want {
			t.Errorf("release %s has %+v, %v", step.release, got.Preview, err)
		}
	}
}

func TestAMailDeletedDuringItsVisitIsSkipped(t *testing.T) {
	db := storetest.Open(t)
	s := newSearcher(t, db, "")
	for range 3 {
		storetest.Add(t, db, "\r\nHello")
	}
	_, err := db.Messages.Delete([]int64{3}, "a test")
	check(t, err)
	var opened []int64
	check(t, s.Each(t.Context(), Query{Span: store.Span{UpTo: 3}, Limit: 1}, func(m *content.Mail) error {
		_, err := db.Messages.Delete([]int64{1}, "a test")
		check(t, err)
		if err := m.Load(t.Context(), match.PartBody); err != nil {
			return err
		}
		opened = append(opened, m.Seq)
		return nil
	}))
	if !slices.Equal(opened, []int64{2}) {
		t.Errorf("opened %v", opened)
	}
}
