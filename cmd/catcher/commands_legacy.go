package main

import (
	"errors"
	"fmt"

	"golang.org/x/crypto/bcrypt"

	"github.com/catcher-mail/catcher/internal/shell"
)

// legacyCommands are Mailpit's and MailHog's other commands. The help page leaves them out.
type legacyCommands struct {
	PrintVersion versionCommand `cmd:"" hidden:"" passthrough:"" name:"version"`
	Bcrypt       bcryptCommand  `cmd:"" hidden:""`
	Reindex      reindexCommand `cmd:"" hidden:"" passthrough:""`
	Ingest       ingestCommand  `cmd:"" hidden:"" passthrough:""`
	Dump         dumpCommand    `cmd:"" hidden:"" passthrough:""`
}

type ignoredArguments struct {
	Args []string `arg:"" optional:""`
}

type versionCommand struct{ ignoredArguments }

func (*versionCommand) Run(console *shell.Console) error {
	_, err := fmt.Fprintln(console.Stdout, "catcher", version())
	return err
}

// bcryptCommand prints a password's hash for MH_AUTH_FILE.
type bcryptCommand struct {
	Password string `arg:""`
}

func (cmd *bcryptCommand) Run(console *shell.Console) error {
	hash, err := bcrypt.GenerateFromPassword([]byte(cmd.Password), bcrypt.DefaultCost)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(console.Stdout, string(hash))
	return err
}

type reindexCommand struct{ ignoredArguments }

func (*reindexCommand) Run(console *shell.Console) error {
	_, err := fmt.Fprintln(console.Stdout, "There is nothing to do: catcher rebuilds its search index after an upgrade.")
	return err
}

type ingestCommand struct{ ignoredArguments }

func (*ingestCommand) Run() error {
	return errors.New("there is no ingest command; to deliver .eml files, see catcher send --help")
}

type dumpCommand struct{ ignoredArguments }

func (*dumpCommand) Run() error {
	return errors.New("there is no dump command; to save mail as .eml files, see catcher export --help")
}
