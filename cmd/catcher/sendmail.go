package main

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/catcher-mail/catcher/internal/sendmail"
)

type sendmailCommand struct {
	Args []string `arg:"" optional:""`
}

func (command *sendmailCommand) Run(c *console) error {
	signal.Reset() // there is nothing to drain, and a read of stdin must not outlast Ctrl-C
	server := "localhost:1025"
	if value := os.Getenv("CATCHER_SMTP"); value != "" {
		var at address
		if err := at.UnmarshalText([]byte(value)); err != nil {
			return err
		}
		server = at.local()
	}
	return sendmail.Run(command.Args, server, c.stdin, c.stdout)
}

// arguments gives a process's arguments, with the command that a name such as sendmail or mhsendmail stands for.
func arguments(argv []string) []string {
	if strings.Contains(strings.ToLower(filepath.Base(argv[0])), "sendmail") {
		return append([]string{"sendmail"}, argv[1:]...)
	}
	return argv[1:]
}
