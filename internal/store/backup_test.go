package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func readBackup(t *testing.T, s *Store) []byte {
	t.Helper()
	backup, err := s.Backups.Create(t.Context())
	check(t, err)
	content, err := io.ReadAll(backup)
	check(t, err)
	check(t, backup.Close())
	if int64(len(content)) != backup.Size {
		t.Errorf("the backup has %d bytes, and says %d", len(content), backup.Size)
	}
	return content
}

func TestBackupIsWholeWhileMailArrives(t *testing.T) {
	const mail = "Subject: Hi\r\n\r\nText\r\n"
	s := openAt(t, Memory, Retention{})
	first := add(t, s, mail, "reader@example.com")
	sending, stop := context.WithCancel(t.Context())
	var sender sync.WaitGroup
	defer sender.Wait()
	defer stop()
	sender.Go(func() {
		for sending.Err() == nil {
			if _, err := tryAdd(s, mail, "reader@example.com"); err != nil {
				t.Error(err)
				return
			}
		}
	})

	for range 3 {
		before := s.Head()
		path := newPath(t)
		check(t, os.WriteFile(path, readBackup(t, s), 0o600))
		restored := openAt(t, path, Retention{})

		var integrity string
		var mails int64
		check(t, queryRow(restored.readers, `PRAGMA integrity_check`, nil, &integrity))
		check(t, queryRow(restored.readers, `SELECT count(*) FROM messages`, nil, &mails))
		if integrity != "ok" || mails < before || mails != restored.Head() {
			t.Errorf("integrity %q, %d mails, head %d; want at least %d mails", integrity, mails, restored.Head(), before)
		}
		got, err := restored.Messages.Get(first.Seq)
		check(t, err)
		if got.ID != first.ID {
			t.Errorf("the first mail's ID is %s, want %s", got.ID, first.ID)
		}
		add(t, restored, mail, "reader@example.com")
	}
}

func TestBackupLeavesNoFile(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, Retention{})
	if content := readBackup(t, s); !bytes.HasPrefix(content, []byte("SQLite format 3")) {
		t.Errorf("the backup starts with %.20q", content)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Backups.Create(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled backup: %v", err)
	}
	left, err := filepath.Glob(filepath.Join(filepath.Dir(path), ".backup-*"))
	check(t, err)
	if len(left) > 0 {
		t.Errorf("files left: %v", left)
	}
}

func TestShrinkingTheLogDoesNotWaitForABackup(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	add(t, s, "Subject: Hi\r\n\r\nText\r\n", "reader@example.com")
	s.longRead.Lock()
	defer s.longRead.Unlock()
	check(t, s.checkpointInWriter("TRUNCATE"))
	info, err := os.Stat(s.path + "-wal")
	check(t, err)
	if info.Size() == 0 {
		t.Error("the log was truncated, which makes the writer wait for every reader")
	}
}
