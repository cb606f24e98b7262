package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/catcher-mail/catcher/internal/message"
)

var quiet = slog.New(slog.DiscardHandler)

func openAt(t *testing.T, path string, retention Retention) *Store {
	t.Helper()
	s, err := Open(path, retention, quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "mail.db") }

func tryAdd(s *Store, raw string, to ...string) (*message.Summary, error) {
	spool, err := s.Spool(strings.NewReader(raw), 1<<30)
	if err != nil {
		return nil, err
	}
	defer spool.Close()
	start, err := spool.Start()
	if err != nil {
		return nil, err
	}
	head := message.ReadHead(start)
	return s.Messages.Add(message.Summary{
		Envelope: message.Envelope{From: "app@example.com", To: to}, Subject: head.Subject, From: head.From, To: head.To,
	}, message.Session{}, spool)
}

func add(t *testing.T, s *Store, raw string, to ...string) *message.Summary {
	t.Helper()
	m, err := tryAdd(s, raw, to...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func seqsOf(mails []*message.Summary) (seqs []int64) {
	for _, m := range mails {
		seqs = append(seqs, m.Seq)
	}
	return seqs
}

func storedSeqs(t *testing.T, s *Store) []int64 {
	t.Helper()
	page, err := s.Messages.Page(Span{UpTo: s.Head()}, Selection{}, -1)
	check(t, err)
	return seqsOf(page)
}

func execSQL(t *testing.T, s *Store, statement string, args ...any) {
	t.Helper()
	check(t, s.write(0, func(t *tx) error { return t.exec(statement, args...) }))
}

func TestBytesSurviveAtEverySize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd #?% name.db")
	s := openAt(t, path, Retention{})
	sent := map[int64][]byte{}
	const inMemory = chunksInMemory * chunkSize
	for _, size := range []int{0, 1, chunkSize - 1, chunkSize, chunkSize + 1, inMemory, inMemory + 1, inMemory + 2*chunkSize} {
		raw := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(raw)
		sent[add(t, s, string(raw), "reader@example.com").Seq] = raw
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	s = openAt(t, path, Retention{})
	for seq, want := range sent {
		m, err := s.Messages.Get(seq)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := s.Contents.Raw(m); err != nil || !bytes.Equal(got, want) {
			t.Errorf("a mail of %d bytes came back with %d, %v", len(want), len(got), err)
		}
	}
	files, _ := os.ReadDir(filepath.Dir(path))
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), filepath.Base(path)) {
			t.Errorf("stray file %s", file.Name())
		}
	}
}

func TestSpoolRefusals(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	if spool, err := s.Spool(strings.NewReader("12345"), 5); err != nil {
		t.Errorf("a mail at the limit: %v", err)
	} else {
		spool.Close()
	}
	if _, err := s.Spool(strings.NewReader("123456"), 5); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a mail over the limit: %v", err)
	}
	cutOff := io.MultiReader(strings.NewReader("Subject: half"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := s.Spool(cutOff, 100); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a mail that was cut off: %v", err)
	}
}

func TestOpenRefusesAndLeavesTheFileAlone(t *testing.T) {
	script := func(path, statements string) {
		db, err := sql.Open("sqlite", path)
		if err == nil {
			_, err = db.Exec(statements)
		}
		if err := errors.Join(err, db.Close()); err != nil {
			t.Fatal(err)
		}
	}
	tests := map[string]func(path string){
		"another catcher is using it": func(path string) { openAt(t, path, Retention{}) },
		"a newer catcher wrote it": func(path string) {
			_ = openAt(t, path, Retention{}).Close()
			script(path, `PRAGMA user_version = 99`)
		},
		"belongs to another program": func(path string) { script(path, `CREATE TABLE mailbox (id)`) },
		"not a database":             func(path string) { _ = os.WriteFile(path, bytes.Repeat([]byte("text "), 100), 0o600) },
	}
	for want, prepare := range tests {
		path := newPath(t)
		prepare(path)
		before, _ := os.ReadFile(path)
		if _, err := Open(path, Retention{}, quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file changed", want)
		}
	}
}

func TestOldCursorsHideNoMail(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, Retention{})
	first := add(t, s, "Subject: one\r\n\r\n", "reader@example.com")
	if _, err := s.Messages.Delete([]int64{first.Seq}, "a test"); err != nil {
		t.Fatal(err)
	}
	_ = s.Close()

	for name, s := range map[string]*Store{"emptied": openAt(t, path, Retention{}), "new": openAt(t, newPath(t), Retention{})} {
		next := add(t, s, "Subject: two\r\n\r\n", "reader@example.com")
		for _, cursor := range []string{first.Cursor, s.Cursor(1000)} {
			if after, ok := s.ParseCursor(cursor); !ok || after >= next.Seq {
				t.Errorf("%s database: cursor %s hides mail %d", name, cursor, next.Seq)
			}
		}
		if _, err := s.Messages.Get(s.MessageSeq(first.ID)); !errors.Is(err, ErrNotFound) {
			t.Errorf("%s database: an old ID gives %v", name, err)
		}
		if stored, unread := s.Messages.Counts(); stored != 1 || unread != 1 {
			t.Errorf("%s database: counts are %d and %d", name, stored, unread)
		}
	}
}

func TestAFailingJobFailsAlone(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	set := func(name string, outcome error) *job {
		return &job{done: make(chan struct{}), run: func(t *tx) error {
			return errors.Join(t.exec(`INSERT INTO settings VALUES (?, x'01')`, name), outcome)
		}}
	}
	jobs := []*job{set("before", nil), set("spoiled", errors.New("halfway")), set("before", nil), set("after", nil)}
	// Jobs queued from inside a commit all go in the next one.
	_ = s.write(0, func(*tx) error {
		for _, j := range jobs {
			s.writer.jobs <- j
		}
		return nil
	})
	for i, fails := range []bool{false, true, true, false} {
		if <-jobs[i].done; (jobs[i].err != nil) != fails {
			t.Errorf("job %d: %v", i, jobs[i].err)
		}
	}
	for name, want := range map[string]bool{"before": true, "spoiled": false, "after": true} {
		if value, err := s.Settings.Get(name); err != nil || (value != nil) != want {
			t.Errorf("setting %s: %v, %v", name, value, err)
		}
	}
}

func TestAFullDiskLosesNothingAndRecovers(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	room := func(pages int) {
		if err := s.write(0, func(t *tx) error { return t.script(fmt.Sprintf(`PRAGMA max_page_count = %d`, pages)) }); err != nil {
			t.Fatal(err)
		}
	}
	room(200)
	var mu sync.Mutex
	var senders sync.WaitGroup
	accepted := 0
	for range 60 {
		senders.Go(func() {
			_, err := tryAdd(s, "Subject: filler\r\n\r\n"+strings.Repeat("word ", 6000), "reader@example.com")
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				accepted++
			} else if !errors.Is(err, ErrFull) {
				t.Errorf("got %v, want ErrFull", err)
			}
		})
	}
	senders.Wait()
	if err := s.Health(); !errors.Is(err, ErrFull) {
		t.Errorf("health on a full disk: %v", err)
	}
	if got := storedSeqs(t, s); len(got) != accepted || accepted == 0 {
		t.Errorf("%d mails accepted, and %d found", accepted, len(got))
	}
	room(100_000)
	if err := s.Health(); err != nil {
		t.Errorf("health with room again: %v", err)
	}
	add(t, s, "Subject: again\r\n\r\n", "reader@example.com")

	room(1500) // enough for small mail only
	before := s.LastFull()
	if _, err := tryAdd(s, strings.Repeat("x", 6<<20), "reader@example.com"); !errors.Is(err, ErrFull) || s.Health() != nil {
		t.Errorf("a large mail gave %v, and health then %v", err, s.Health())
	}
	if before.IsZero() || s.LastFull() != before {
		t.Errorf("the disk was last full at %v, and after the large mail at %v", before, s.LastFull())
	}
}
