package shell

import (
	"context"
	"errors"
	"strings"

	"github.com/catcher-mail/catcher/client"
)

// The exit codes besides 0.
const (
	ExitFailed      = 1 // no mail matched, a count was wrong, or a check found something
	ExitUsage       = 2 // also for a request that catcher refused
	ExitUnreachable = 3
	exitInterrupted = 130 // as a shell reports SIGINT
)

// failure is the error of a command that ran, and found no mail or a faulty one.
type failure string

func (f failure) Error() string { return string(f) }

// isRefusal reports whether catcher refused a request with this error name.
func isRefusal(err error, name string) bool {
	refused, ok := errors.AsType[*client.RefusedError](err)
	return ok && refused.Name == name
}

// commandError adds an exit code to an error. The error may quote a mail, so its text is made safe for a terminal.
type commandError struct{ err error }

func (e commandError) Unwrap() error { return e.err }

func (e commandError) Error() string {
	lines := strings.Split(e.err.Error(), "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	if hint := shellHint(e.err); hint != "" {
		lines = append(lines, "  In the shell: "+hint)
	}
	return strings.Join(lines, "\n")
}

// shellHint repeats the advice of a refusal, which names API routes, in terms of commands and flags.
func shellHint(err error) string {
	refused, ok := errors.AsType[*client.RefusedError](err)
	if !ok {
		return ""
	}
	switch refused.Name {
	case "no_boundary":
		return "add --inbox, --run, --after or --since, as in --since 5m. To look at the newest mail, run catcher show."
	case "unknown_inbox":
		return "catcher inbox [--address ADDRESS] before the app sends, or --to ADDRESS with --since 5m."
	case "bad_time":
		return "--since also takes a duration, such as 90s, 5m or 24h."
	case "unknown_message":
		return "catcher list prints the IDs, and catcher show alone prints the newest mail."
	case "lease_ended":
		return "lease it again with catcher inbox --address ADDRESS; --ttl makes a lease last longer."
	case "inbox_leased":
		return "queue with --wait 2m."
	}
	return ""
}

// ExitCode implements kong.ExitCoder.
func (e commandError) ExitCode() int {
	var (
		failed      failure
		noMail      *client.HandoffError
		unreachable *client.UnreachableError
	)
	switch {
	case errors.As(e.err, &failed), errors.As(e.err, &noMail):
		return ExitFailed
	case errors.As(e.err, &unreachable):
		return ExitUnreachable
	case errors.Is(e.err, context.Canceled):
		return exitInterrupted
	}
	return ExitUsage
}
