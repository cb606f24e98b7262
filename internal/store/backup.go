package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
)

// Backups makes copies of the open database.
type Backups struct{ s *Store }

// Backup is a database file that holds everything up to one commit. Closing it removes the file.
type Backup struct {
	*os.File
	Size int64
}

// Create copies the database to a temporary file beside it, while writes go on. Sending the copy to a slow client
// then keeps no transaction open. The caller closes it.
func (b Backups) Create(ctx context.Context) (*Backup, error) {
	file, err := os.CreateTemp(b.s.folder, ".backup-")
	if err != nil {
		return nil, fmt.Errorf("create the backup's file: %w", err)
	}
	backup := &Backup{File: file}
	if err := b.copyTo(ctx, file.Name()); err != nil {
		return nil, errors.Join(fmt.Errorf("copy the database: %w", err), backup.Close())
	}
	_ = os.Remove(file.Name()) // so that a crash leaves nothing; Windows refuses until Close
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, backup.Close())
	}
	backup.Size = info.Size()
	return backup, nil
}

// copyTo fills an empty file. VACUUM INTO reads one snapshot, and leaves out the free pages that hold deleted mail.
func (b Backups) copyTo(ctx context.Context, path string) error {
	b.s.longRead.Lock()
	defer b.s.longRead.Unlock()
	if b.s.isTemporary {
		// No connection can be opened to it any more, and the driver closes one that a context has interrupted.
		_, err := b.s.checkpointer.Exec(`VACUUM INTO ?`, path)
		return err
	}
	// The readers are query_only, which forbids VACUUM INTO. A temporary file needs no sync.
	db, err := sql.Open("sqlite", b.s.dataSource("synchronous(OFF)"))
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, path)
	return errors.Join(err, db.Close())
}

// Close releases the file.
func (b *Backup) Close() error {
	err := b.File.Close()
	_ = os.Remove(b.Name()) // gone already, except on Windows and after a failed copy
	return err
}
