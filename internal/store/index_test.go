package store

import (
	"errors"
	"slices"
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
