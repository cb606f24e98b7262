package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

const note = "Subject: hello\r\n\r\nHello.\r\n"

// limitDisk makes the store see a disk of this size, which holds only its own folder.
func limitDisk(t *testing.T, s *Store, size int64) {
	check(t, s.write(0, func(*tx) error {
		s.freeBytes = func() int64 { return max(size-folderSize(s), 0) }
		s.writer.room = 0
		return nil
	}))
}

func folderSize(s *Store) (size int64) {
	files, _ := os.ReadDir(s.folder)
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}

func TestMailLeavesRoomToClaimAndDelete(t *testing.T) {
	const disk = 8 << 20
	s := openAt(t, newPath(t), Retention{})
	limitDisk(t, s, disk)
	settle(t, s)
	var last *message.Summary
	for _, size := range []int{200_000, 10} {
		for {
			m, err := tryAdd(s, note+strings.Repeat("x", size), "reader@example.com")
			if errors.Is(err, ErrFull) {
				break
			}
			check(t, err)
			last = m
		}
	}
	if used := folderSize(s); used > disk-workingRoom || used < disk-workingRoom-200_000 {
		t.Errorf("mail is refused with %d bytes used", used)
	}
	before := folderSize(s)
	if err := s.Health(); !errors.Is(err, ErrFull) || folderSize(s) > before || s.LastFull().IsZero() {
		t.Errorf("health is %v and wrote %d bytes; the last refusal was at %v", err, folderSize(s)-before, s.LastFull())
	}
	_, inboxErr := s.Inboxes.Add(Inbox{ID: s.NewSerial(), Address: "new@example.com"})
	_, claimErr := s.Receipts.Claim(t.Context(), Receipt{ID: s.NewSerial(), Seq: last.Seq}, []string{"reader@example.com"})
	_, deleteErr := s.Messages.DeleteAll("a test")
	check(t, errors.Join(inboxErr, claimErr, deleteErr, s.Health()))
	add(t, s, note+strings.Repeat("x", 1<<20), "reader@example.com")
}

func TestAFailedWriteGivesUpTheReserve(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	settle(t, s)
	err := s.write(0, func(*tx) error {
		if _, err := os.Stat(s.reservePath()); err == nil {
			return explainFull(syscall.ENOSPC)
		}
		return errRollBack
	})
	if !errors.Is(err, errRollBack) {
		t.Errorf("the second try gave %v", err)
	}
	settle(t, s)
	if _, err := os.Stat(s.reservePath()); err != nil {
		t.Errorf("with room again: %v", err)
	}
}

func TestHealthWritesNothing(t *testing.T) {
	s := openAt(t, newPath(t), Retention{MaxMessages: 1})
	add(t, s, note, "reader@example.com")
	before := folderSize(s)
	check(t, s.Health())
	if got := storedSeqs(t, s); folderSize(s) != before || len(got) != 1 || s.Head() != 1 {
		t.Errorf("the files grew by %d bytes, with mails %v and head %d", folderSize(s)-before, got, s.Head())
	}
}

func TestHealthFailsWithMailOnADamagedFile(t *testing.T) {
	for _, table := range []string{"messages", "postings", "contents"} {
		path := newPath(t)
		s := openAt(t, path, Retention{})
		var page int64
		check(t, queryRow(s.readers, `SELECT rootpage FROM sqlite_schema WHERE name = ?`, []any{table}, &page))
		check(t, s.Close())
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		check(t, err)
		_, err = file.WriteAt(make([]byte, pageSize), (page-1)*pageSize)
		check(t, errors.Join(err, file.Close()))

		s, err = Open(path, Retention{}, quiet)
		if err != nil {
			continue // refusing to start is as clear
		}
		healthErr := s.Health()
		if _, err := tryAdd(s, note, "reader@example.com"); err == nil || healthErr == nil {
			t.Errorf("with %s damaged, health is %v and mail gives %v", table, healthErr, err)
		}
		check(t, s.Close())
	}
}

func TestRemovedFilesRefuseMail(t *testing.T) {
	for _, suffix := range []string{"", "-wal"} {
		path := newPath(t)
		s := openAt(t, path, Retention{})
		if err := os.Remove(path + suffix); err != nil {
			t.Skip("this system does not let open files be removed")
		}
		healthErr := s.Health()
		if _, err := tryAdd(s, note, "reader@example.com"); !errors.Is(err, errRemoved) || !errors.Is(healthErr, errRemoved) {
			t.Errorf("without mail.db%s, health is %v and mail gives %v", suffix, healthErr, err)
		}
	}
}

func TestATemporaryDatabaseHasNoFilesToLeaveBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/shm, and files that can be removed while open")
	}
	for _, folder := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		t.Setenv("TMPDIR", folder)
		s := openAt(t, Memory, Retention{})
		m := add(t, s, note+strings.Repeat("x", 3<<20), "reader@example.com")
		backup, err := s.Backups.Create(t.Context())
		check(t, err)
		check(t, errors.Join(backup.Close(), s.truncateLog(), s.Health()))
		var readers sync.WaitGroup
		for range 16 {
			readers.Go(func() {
				if raw, err := s.Contents.Raw(m); err != nil || int64(len(raw)) != m.Size {
					t.Errorf("read %d bytes, %v", len(raw), err)
				}
			})
		}
		readers.Wait()
		if _, err := os.Stat(filepath.Dir(s.path)); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("its folder is still there: %v", err)
		}
	}
}

func TestTombstonesAreCappedInBytes(t *testing.T) {
	const limit = 2 << 20
	s := openAt(t, newPath(t), Retention{MaxBytes: limit})
	var crowd []string
	for i := range 1000 {
		crowd = append(crowd, fmt.Sprintf("reader%d@example.com", i))
	}
	for range 60 {
		add(t, s, note, crowd...)
	}
	var seqs []int64
	for range 10 {
		seqs = append(seqs, add(t, s, note, "reader@example.com").Seq)
	}
	stored, err := measureHistory(s.readers, tombstonesTable)
	if err != nil || stored.bytes > limit/10 || stored != s.state.Load().tombstones {
		t.Errorf("the tombstones are %+v and counted as %+v, %v", stored, s.state.Load().tombstones, err)
	}
	if _, err := s.Messages.Get(seqs[0]); err != nil {
		t.Errorf("the first small mail: %v", err)
	}
}

func TestDeleteAllLeavesWhatDeleteLeaves(t *testing.T) {
	deletes := map[string]func(s *Store) error{
		"all": func(s *Store) error { _, err := s.Messages.DeleteAll("a \"test\""); return err },
		"each": func(s *Store) error {
			_, err := s.Messages.Delete(storedSeqs(t, s), "a \"test\"")
			return err
		},
	}
	for name, deleteMail := range deletes {
		s := openAt(t, newPath(t), Retention{})
		add(t, s, note)
		m := add(t, s, "From: Shop <shop@example.com>\r\nSubject: \"é\\\r\n\r\n", "a@example.com", "b@example.com")
		_, plainErr := s.Receipts.Claim(t.Context(), Receipt{ID: s.NewSerial(), Seq: m.Seq}, []string{"a@example.com"})
		_, keyedErr := s.Receipts.Claim(t.Context(), Receipt{ID: s.NewSerial(), Seq: m.Seq, Key: "k"}, []string{"b@example.com"})
		_, readErr := s.Messages.SetRead([]int64{m.Seq}, true)
		want, err := s.Messages.Get(m.Seq)
		check(t, errors.Join(plainErr, keyedErr, readErr, err, deleteMail(s)))

		gone, err := s.Tombstones.Find(HistoryQuery{Span: Span{UpTo: s.Head()}, Recipient: "b@example.com", Limit: -1})
		if err != nil || len(gone) != 1 || !reflect.DeepEqual(gone[0].Summary, *want) || gone[0].By != `a "test"` {
			t.Errorf("%s: tombstones %+v, %v; want %+v", name, gone, err, want)
		}
		var rows, receipts int
		check(t, queryRow(s.readers, `SELECT (SELECT count(*) FROM messages) + (SELECT count(*) FROM contents)
			+ (SELECT count(*) FROM postings) + (SELECT count(*) FROM claims), (SELECT count(*) FROM receipts)`,
			nil, &rows, &receipts))
		size, err := measureHistory(s.readers, tombstonesTable)
		stored, unread := s.Messages.Counts()
		if rows != 0 || receipts != 1 || stored != 0 || unread != 0 || size.rows != 2 || size != s.state.Load().tombstones {
			t.Errorf("%s: %d rows, %d receipts, counts %d and %d, tombstones %+v, %v", name, rows, receipts, stored, unread, size, err)
		}
	}
}

func TestDeleteAllDropsOnlyWhatNobodyCanStillNeed(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	longAgo := time.Now().Add(-2 * orphanAge)
	inboxes := []struct {
		run     string
		endedAt time.Time
		stays   bool
	}{{"", longAgo, false}, {"", time.Now(), true}, {"", time.Time{}, true}, {"nightly", longAgo, true}}
	for i, inbox := range inboxes {
		id := Serial(longAgo.UnixMicro()) + Serial(i)
		_, err := s.Inboxes.Add(Inbox{ID: id, Address: fmt.Sprintf("user%d@example.com", i), Run: inbox.run})
		check(t, err)
		execSQL(t, s, `UPDATE inboxes SET ended_at = ? WHERE id = ?`, toMillis(inbox.endedAt), int64(id))
	}
	add(t, s, note, "reader@example.com")
	_, err := s.Messages.DeleteAll("a test")
	check(t, err)
	for i, inbox := range inboxes {
		if _, err := s.Inboxes.Get(Serial(longAgo.UnixMicro()) + Serial(i)); (err == nil) != inbox.stays {
			t.Errorf("%+v: %v", inbox, err)
		}
	}
}

func TestLargeSummariesComeInSmallPages(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	var seqs []int64
	for range 7 {
		seqs = append(seqs, add(t, s, "Subject: "+strings.Repeat("x", pageBytes/3)+"\r\n\r\n", "reader@example.com").Seq)
	}
	page, err := s.Messages.Page(Span{UpTo: s.Head()}, Selection{}, 100)
	if err != nil || len(page) != 3 || !IsFullPage(page, 100) {
		t.Errorf("a page of %d, %v", len(page), err)
	}
	slices.Reverse(seqs)
	var got []int64
	for m, err := range s.Messages.Each(seqs) {
		check(t, err)
		got = append(got, m.Seq)
	}
	if !slices.Equal(got, seqs) {
		t.Errorf("Each gave %v, want %v", got, seqs)
	}
}

func TestManyIncomingMailsShareLittleMemory(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	raw := "X-Long: " + strings.Repeat("x", 3*chunkSize) + "\r\nSubject: last\r\n\r\n" + strings.Repeat("y", 12*chunkSize)
	const senders = 2 * allChunksInMemory / chunksInMemory
	for range senders {
		spool, err := s.Spool(strings.NewReader(raw), 1<<30)
		check(t, err)
		defer spool.Close()
	}
	if held := s.spooledChunks.Load(); held > allChunksInMemory+senders {
		t.Errorf("%d chunks are in memory", held)
	}
	m := add(t, s, raw, "reader@example.com")
	if got, err := s.Contents.Raw(m); err != nil || string(got) != raw || m.Subject != "last" {
		t.Errorf("the mail has subject %q and %d bytes, %v", m.Subject, len(got), err)
	}
}

func TestDeletingWorksAfterSomethingElseHasFilledTheDisk(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	for range 40 {
		add(t, s, note+strings.Repeat("x", 100_000), "reader@example.com")
	}
	settle(t, s)
	disk := folderSize(s)
	limitDisk(t, s, disk)
	inboxes := 0
	for ; inboxes < 10_000; inboxes++ {
		inbox := Inbox{ID: s.NewSerial(), Address: fmt.Sprintf("user%d@example.com", inboxes), Label: strings.Repeat("x", 20_000)}
		if _, err := s.Inboxes.Add(inbox); errors.Is(err, ErrFull) {
			break
		}
	}
	if left := disk - folderSize(s); inboxes < 10 || left < deletingRoom/2 {
		t.Errorf("%d inboxes were made, and left %d bytes", inboxes, left)
	}
	_, err := s.Messages.DeleteAll("a test")
	check(t, errors.Join(err, s.Health()))
}
