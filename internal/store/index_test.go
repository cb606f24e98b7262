package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

// indexAll gives each mail a row with this word, and the word as its code.
func indexAll(t *testing.T, s *Store, word string) {
	t.Helper()
	var rows []IndexRow
	for _, seq := range storedSeqs(t, s) {
		mail := IndexedMail{Seq: seq, Preview: message.Preview{Code: word}, Text: word}
		rows = append(rows, IndexRow{Mails: []IndexedMail{mail}, Tokens: word})
	}
	check(t, s.Index.Add(rows, s.Head()))
}

func TestAnotherVersionOfTheIndexIsNotRead(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	m := add(t, s, "\r\n", "a@example.com")
	wantCode := func(want string) {
		t.Helper()
		got, getErr := s.Messages.Get(m.Seq)
		blocks, findErr := s.Index.FindBlocks(Span{UpTo: m.Seq}, "old", 10)
		check(t, errors.Join(getErr, findErr))
		code := ""
		if got.Preview != nil {
			code = got.Preview.Code
		}
		if code != want || (len(blocks) > 0) != (want == "old") {
			t.Errorf("code %q and %d old rows, want %q", code, len(blocks), want)
		}
	}
	check(t, s.Index.UseVersion("one"))
	indexAll(t, s, "old")
	check(t, s.Index.UseVersion("one"))
	wantCode("old")
	check(t, s.Index.UseVersion("two"))
	wantCode("")
	indexAll(t, s, "new")
	wantCode("new")
}

func TestBlocksComeInTheSpansOrderUpToTheLimit(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	var rows []IndexRow
	for range 3 * IndexBlockSize {
		if m := add(t, s, "\r\n", "a@example.com"); m.Seq%IndexBlockSize == 1 {
			rows = append(rows, IndexRow{Mails: []IndexedMail{{Seq: m.Seq}}, Tokens: "word"})
		}
	}
	check(t, s.Index.Add(rows, s.Head()))
	for _, newest := range []bool{false, true} {
		all := []Span{IndexBlock(1), IndexBlock(1 + IndexBlockSize), IndexBlock(1 + 2*IndexBlockSize)}
		if newest {
			slices.Reverse(all)
		}
		for limit := 1; limit <= 4; limit++ {
			got, err := s.Index.FindBlocks(Span{UpTo: s.Head(), Newest: newest}, "word", limit)
			if want := all[:min(limit, len(all))]; err != nil || !slices.Equal(got, want) {
				t.Errorf("newest %v, limit %d: got %v, %v; want %v", newest, limit, got, err, want)
			}
		}
	}
}

func TestSweepKeepsTheRowsOfStoredMail(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	var seqs []int64
	for range 10 * IndexBlockSize {
		seqs = append(seqs, add(t, s, "\r\n", "a@example.com").Seq)
	}
	indexAll(t, s, "word")
	_, err := s.Messages.Delete(seqs[:len(seqs)-1], "a test")
	check(t, err)
	settle(t, s)
	if blocks, err := s.Index.FindBlocks(Span{UpTo: s.Head()}, "word", -1); err != nil || !slices.Equal(blocks, []Span{IndexBlock(s.Head())}) {
		t.Errorf("blocks = %v, %v", blocks, err)
	}
}

func TestMergeLeavesOneSegmentThatFindsTheSame(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	const segments = 3
	for i := range segments {
		m := add(t, s, "Subject: hello\r\n\r\n", "reader@example.com")
		var tokens strings.Builder
		for n := range 40_000 { // so that the merge takes several steps
			fmt.Fprintf(&tokens, "s%dt%d ", i, n)
		}
		row := IndexRow{Mails: []IndexedMail{{Seq: m.Seq}}, Tokens: tokens.String() + "shared"}
		check(t, s.Index.Add([]IndexRow{row}, m.Seq))
	}
	if more, err := s.Index.Merge(); more || err != nil {
		t.Fatalf("a merge began after three mails: %v", err)
	}
	check(t, s.Index.Add(nil, minMergeMails))
	for more := true; more; {
		var err error
		more, err = s.Index.Merge()
		check(t, err)
	}
	var left int
	check(t, queryRow(s.readers, `SELECT count(DISTINCT segid) FROM grams_idx`, nil, &left))
	found, err := s.Index.FindBlocks(Span{UpTo: s.Head()}, "shared", 10)
	if left != 1 || len(found) != segments || err != nil {
		t.Errorf("%d segments are left, and %d rows found, %v", left, len(found), err)
	}
}
