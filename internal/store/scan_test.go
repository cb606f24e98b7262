package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
)

// Postings, the mirror of recent mail and the search index only skip: a scan finds what testing every mail would.
func TestScanAgreesWithTestingEveryMail(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("reset password Résumé resume invoice 验证码 密码 ПАРОЛЬ Straße ab x welcome 482913 confirm")
	for i := range 60 {
		words = append(words, fmt.Sprintf("rare%dword", i))
	}
	word := func() string { return words[min(random.IntN(len(words)), random.IntN(len(words)))] }
	address := func() string {
		return fmt.Sprintf("user%d+run-r%d@d%d.example.com", random.IntN(3), random.IntN(2), random.IntN(2))
	}
	part := func() string {
		runes := []rune(word())
		start := random.IntN(len(runes))
		return string(runes[start : start+1+random.IntN(len(runes)-start)])
	}
	leaves := []func() match.Term{
		func() match.Term { return match.Anywhere(part()) },
		func() match.Term { return match.Anywhere(word() + " " + word()) },
		func() match.Term { return match.Subject.Includes(word()) },
		func() match.Term { return match.Body.Includes(strings.ToUpper(word())) },
		func() match.Term { return match.To(address()) },
		func() match.Term { return match.To("*@d1.example.com") },
		func() match.Term { return match.InRun("R1") },
		func() match.Term { return match.HeaderIs("x-kind", word()) },
		func() match.Term { term, _ := match.SubjectRegex("^(" + word() + "|" + word() + ") .+"); return term },
		func() match.Term { term, _ := match.Has("code"); return term },
		match.Read,
	}
	var tree func(depth int) match.Term
	tree = func(depth int) match.Term {
		switch kind := random.IntN(6); {
		case depth == 0 || kind < 2:
			return leaves[random.IntN(len(leaves))]()
		case kind == 2:
			return match.Not(tree(depth - 1))
		case kind == 3:
			return match.Or(tree(depth-1), tree(depth-1))
		}
		return match.And(tree(depth-1), tree(depth-1))
	}

	path := newPath(t)
	s := openAt(t, path, Retention{})
	for round := range 4 {
		if round == 2 { // an empty mirror
			_ = s.Close()
			s = openAt(t, path, Retention{})
		}
		var doomed, read []int64
		for range 90 {
			m := add(t, s, fmt.Sprintf("Subject: %s %s\r\nX-Kind: %s\r\n\r\nYour code: %s\r\n%s %s", word(), word(), word(), word(), word(), word()), address())
			if random.IntN(4) == 0 {
				doomed = append(doomed, 1+random.Int64N(m.Seq))
			} else if random.IntN(3) == 0 {
				read = append(read, m.Seq)
			}
		}
		for seq := range int64(2 * blockSize) { // whole blocks too
			doomed = append(doomed, int64(40*round)+seq)
		}
		_, deleteErr := s.Delete(doomed, "a test")
		if _, err := s.SetRead(read, true); err != nil || deleteErr != nil {
			t.Fatal(err, deleteErr)
		}
		if round%2 == 1 {
			settle(t, s) // which sweeps the index
		}
		var all []*match.Mail
		for seq := int64(1); seq <= s.Head(); seq++ {
			if m, err := s.Summary(seq); err == nil {
				unindexed := *m
				unindexed.Digest = nil
				all = append(all, match.NewMail(&unindexed, s))
			}
		}
		for range 80 {
			q := Query{Span: Span{After: random.Int64N(40), UpTo: s.Head() - random.Int64N(20), Newest: random.IntN(2) == 0}, Term: tree(2)}
			var want []int64
			for _, m := range all {
				if q.After < m.Seq && m.Seq <= q.UpTo && q.Term.Holds(m) {
					want = append(want, m.Seq)
				}
			}
			if count := len(find(t, s, q)); count != len(want) {
				t.Fatalf("count of %s in %+v = %d, want %d", q.Term, q.Span, count, len(want))
			}
			if q.Newest {
				slices.Reverse(want)
			}
			if q.Limit = random.IntN(30); q.Limit > 0 {
				want = want[:min(q.Limit, len(want))]
			}
			if got := find(t, s, q); !slices.Equal(got, want) {
				t.Fatalf("%s in %+v = %v, want %v", q.Term, q.Span, got, want)
			}
		}
	}
}

func TestSinceSurvivesAClockThatStepsBack(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, Retention{})
	for range 5 {
		add(t, s, "\r\n", "reader@example.com")
	}
	hour := time.Hour.Milliseconds()
	_ = s.write(0, func(t *tx) error {
		t.exec(`UPDATE messages SET received_at = received_at - ?1, latest_at = latest_at - ?1 WHERE seq < 3`, hour)
		t.exec(`UPDATE messages SET received_at = received_at + ?1, latest_at = latest_at + ?1 WHERE seq >= 3`, hour)
		return nil
	})
	_ = s.Close()
	s = openAt(t, path, Retention{})
	add(t, s, "\r\n", "reader@example.com")
	for ago, want := range map[time.Duration]int64{2 * time.Hour: 0, time.Minute: 2, -30 * time.Minute: 2, -2 * time.Hour: 6} {
		if got, err := s.SeqBefore(time.Now().Add(-ago)); err != nil || got != want {
			t.Errorf("SeqBefore(%v ago) = %d, %v; want %d", ago, got, err, want)
		}
	}
}

func TestHugeTextsAreSearchedWithoutBeingKept(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	huge := add(t, s, "\r\n"+strings.Repeat("filler words\r\n", 200_000)+"needle", "reader@example.com")
	for range directSpan {
		add(t, s, "\r\nfiller", "reader@example.com")
	}
	for _, term := range []match.Term{match.Anywhere("needle"), match.Body.Includes("words needle")} {
		if got := find(t, s, Query{Span: Span{UpTo: s.Head()}, Term: term}); !slices.Equal(got, []int64{huge.Seq}) {
			t.Errorf("%s found %v", term, got)
		}
	}
	if text, err := s.IndexedText(huge); err != nil || text != "" {
		t.Errorf("%d bytes of text are kept, %v", len(text), err)
	}
}
