package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/catcher-mail/catcher/internal/store"
)

// account is a user and a group.
type account struct{ uid, gid int }

// dropRoot makes the process an ordinary user. The image starts as root only to open key files and volumes that belong
// to others, so this is called when they are open and before anything is served.
func (s *server) dropRoot() error {
	if s.config.DB == store.Memory {
		s.warnIfStillRoot(switchTo(account{nobody, nobody}))
		return nil
	}

	path, _ := s.db.File()
	user, err := handOverDatabase(path)
	if err == nil {
		err = switchTo(user)
	}
	s.warnIfStillRoot(err)
	return checkWritable(filepath.Dir(path))
}

// warnIfStillRoot lets the start go on, because a container may forbid the change, as "cap_drop: [ALL]" does.
func (s *server) warnIfStillRoot(err error) {
	if err != nil {
		s.log.Warn(`catcher cannot change its user and stays root; give the container a "user" to avoid that`, "error", err)
	}
}

// handOverDatabase picks the account to run as, and lets it reopen the database and create files beside it.
// The folder keeps its owner, because it may be someone's own folder on the host.
func handOverDatabase(path string) (account, error) {
	folder := filepath.Dir(path)
	info, err := os.Stat(folder)
	if err != nil {
		return account{}, err
	}
	owner := info.Sys().(*syscall.Stat_t)
	user := account{int(owner.Uid), int(owner.Gid)}
	if user.uid == 0 {
		user.uid = nobody
		if err := allowGroup(folder, info.Mode()); err != nil {
			return account{}, err
		}
	}
	for _, suffix := range []string{"", "-wal", "-shm", "-lock"} {
		if err := os.Lchown(path+suffix, user.uid, user.gid); err != nil {
			return account{}, err
		}
	}
	return user, nil
}

// allowGroup gives the folder's group full access, unless it has that already.
func allowGroup(folder string, mode fs.FileMode) error {
	const groupAccess = 0o070
	if mode&groupAccess == groupAccess {
		return nil
	}
	return os.Chmod(folder, mode|groupAccess)
}

// switchTo changes the user of every thread for good. The kernel then clears root's capabilities.
func switchTo(user account) error {
	if err := syscall.Setgroups(nil); err != nil {
		return fmt.Errorf("setgroups: %w", err)
	}
	if err := syscall.Setgid(user.gid); err != nil {
		return fmt.Errorf("setgid %d: %w", user.gid, err)
	}
	if err := syscall.Setuid(user.uid); err != nil {
		return fmt.Errorf("setuid %d: %w", user.uid, err)
	}
	return nil
}

// checkWritable fails now, and not at the first large mail or backup, which need a file in the database's folder.
func checkWritable(folder string) error {
	file, err := os.CreateTemp(folder, ".check-")
	if err != nil {
		return fmt.Errorf("catcher runs as user %d, who must be able to reach and write to %s; "+
			"change the permissions, or name another file with --db: %w", os.Getuid(), folder, err)
	}
	_ = file.Close() // nothing was written
	return os.Remove(file.Name())
}
