package main

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/catcher-mail/catcher/internal/sendmail"
	"github.com/catcher-mail/catcher/internal/shell"
)

type sendmailCommand struct {
	Args []string `arg:"" optional:""`
}

func (cmd *sendmailCommand) Run(console *shell.Console) error {
	signal.Reset() // there is nothing to drain, and a read of stdin must not outlast Ctrl-C
	server := "localhost:1025"
	if value := os.Getenv("CATCHER_SMTP"); value != "" {
		var listener smtpAddress
		if err := listener.UnmarshalText([]byte(value)); err != nil {
			return err
		}
		server = listener.local()
	}
	return sendmail.Run(cmd.Args, server, console.Stdin, console.Stdout)
}

// arguments returns the arguments of the process. A binary named like sendmail or mhsendmail runs the sendmail command.
func arguments(argv []string) []string {
	if strings.Contains(strings.ToLower(filepath.Base(argv[0])), "sendmail") {
		return append([]string{"sendmail"}, argv[1:]...)
	}
	return argv[1:]
}
