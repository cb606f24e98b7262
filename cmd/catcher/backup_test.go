package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestABackupOpensWithTheWholeRun(t *testing.T) {
	c := start(t, "--db=:memory:", "--auth=reader:secret", "--base-path=/mail")
	c.url = strings.Replace(c.url, "//", "//reader:secret@", 1)
	address := c.prints("inbox", "--run", "nightly")
	c.send(verifyMail("481516"), address)
	c.send(verifyMail("902741"), address)
	c.prints("code", "--inbox", address)
	file := filepath.Join(t.TempDir(), "evidence", "mail.db")
	c.prints("backup", file)

	restored := start(t, "--db="+file)
	for _, args := range [][]string{{"report", "nightly"}, {"list", "-q", "902741"}, {"show"}} {
		if got, want := restored.prints(args...), c.prints(args...); got != want || got == "" {
			t.Errorf("catcher %v on the backup:\n%s\nwant:\n%s", args, got, want)
		}
	}
	if got := restored.prints("code", "--inbox", address, "--wait", "0"); got != "902741" {
		t.Errorf("the next code = %q, want the unclaimed one", got)
	}
	if got := c.shell("", "backup", file); got.exit != 2 || !strings.Contains(got.stderr, "in use") {
		t.Errorf("a backup onto an open database: %+v", got)
	}
}
