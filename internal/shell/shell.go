// Package shell holds the commands that talk to a running catcher. They use the Go client, and nothing of the server
// but the rules that check a file.
package shell

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/catcher-mail/catcher/client"
)

// Console is what a command may use of its process.
type Console struct {
	Ctx            context.Context
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// The exit codes besides 0.
const (
	ExitNoMail      = 1
	ExitUsage       = 2 // also for a request that catcher refused
	ExitUnreachable = 3
	exitInterrupted = 130 // as a shell reports SIGINT
)

// Connection is the flag that finds catcher. Every command embeds it.
type Connection struct {
	URL string `placeholder:"URL" help:"Where catcher is, with any login and base path; http://127.0.0.1:8025 unless told."`
}

// With runs a command's work with a client, and gives any error its exit code.
func (c Connection) With(work func(*client.Client) error) error {
	catcher, err := client.New(client.Options{URL: c.URL})
	if err == nil {
		err = work(catcher)
	}
	if err == nil {
		return nil
	}
	return failure{err}
}

// failure may quote a mail, so it is made safe for a terminal.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func (f failure) Error() string {
	lines := strings.Split(f.error.Error(), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	if refused, ok := errors.AsType[*client.RefusedError](f.error); ok && hint(refused.Name) != "" {
		lines = append(lines, "  In the shell: "+hint(refused.Name))
	}
	return strings.Join(lines, "\n")
}

// hint words the advice of a refusal, which names routes, as commands and flags.
func hint(refusal string) string {
	switch refusal {
	case "no_boundary":
		return "add --inbox, --run, --after or --since."
	case "unknown_inbox":
		return "catcher inbox [--address ADDRESS] before the app sends, or --to ADDRESS with --since TIME."
	case "inbox_leased":
		return "queue with --wait, or catcher release ADDRESS."
	}
	return ""
}

func (f failure) ExitCode() int {
	var (
		coded       interface{ ExitCode() int }
		noMail      *client.HandoffError
		unreachable *client.UnreachableError
	)
	switch {
	case errors.As(f.error, &coded):
		return coded.ExitCode()
	case errors.As(f.error, &noMail):
		return ExitNoMail
	case errors.As(f.error, &unreachable):
		return ExitUnreachable
	case errors.Is(f.error, context.Canceled):
		return exitInterrupted
	}
	return ExitUsage
}
