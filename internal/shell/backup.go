package shell

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/catcher-mail/catcher/client"
)

// Backup saves a copy of a running catcher's database.
type Backup struct {
	Connection
	File string `arg:"" help:"Where to save it; - is standard output. It holds every mail, with its codes and links."`
}

func (cmd *Backup) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		if cmd.File == "-" {
			return c.Backup(console.Ctx, console.Stdout)
		}
		if err := checkReplaceable(cmd.File); err != nil {
			return err
		}
		return cmd.save(console, c)
	})
}

// save writes under another name first, so that the file is never a partial copy.
func (cmd *Backup) save(console *Console, c *client.Client) error {
	folder := filepath.Dir(cmd.File)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(folder, ".catcher-backup-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	err = c.Backup(console.Ctx, partial)
	if err := errors.Join(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), cmd.File)
}

func checkReplaceable(file string) error {
	if file == "" || os.IsPathSeparator(file[len(file)-1]) {
		return errors.New("name a file, as in: catcher backup mail.db")
	}
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; name one such as mail.db, or - for standard output", file)
	}
	// SQLite would apply the old database's log to the new file.
	if _, err := os.Stat(file + "-wal"); err == nil {
		return fmt.Errorf("%s is a database that is in use or was not closed; name another file", file)
	}
	return nil
}
