package match

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/fold"
)

// To holds when an envelope recipient is address, or is at the domain of "*@domain".
func To(address string) Term {
	want := Canonical(address)
	term := Term{
		Op: OpLeaf, field: "to", want: want, recipient: true,
		Key: RecipientKey(want), Needles: []string{fold.Loose(strings.TrimPrefix(want, "*"))},
		holds: func(m *Mail) bool { return IsFor(m.Envelope, want) },
		missed: func(m *Mail) string {
			return fmt.Sprintf("it went to %s, not to %s", list(m.Envelope.To), want)
		},
	}
	if strings.HasPrefix(want, "*@") {
		term.Key = ""
	}
	return term
}

// InRun holds when the mail carries the run's marker.
func InRun(id string) Term {
	return Term{
		Op: OpLeaf, field: "run", want: id, Key: RunKey(id), Mark: RunKey(id),
		holds: func(m *Mail) bool { return HasName(m.Runs, id) },
		missed: func(m *Mail) string {
			if len(m.Runs) == 0 {
				return "it carries no marker of run " + id
			}
			return fmt.Sprintf("it belongs to run %s, not to run %s", list(m.Runs), id)
		},
	}
}

// Tagged holds when the mail has this tag.
func Tagged(tag string) Term {
	term := Is("tagged "+quote(tag), func(m *Mail) bool { return HasName(m.Tags, tag) })
	term.Key = TagKey(tag)
	return term
}

// Read holds for mail that is marked as read.
func Read() Term {
	term := Is("read", func(m *Mail) bool { return m.Read })
	term.State = StateRead
	return term
}

// Claimed holds when any recipient's copy is claimed.
func Claimed() Term {
	term := Is("claimed", func(m *Mail) bool { return len(m.Claims) > 0 })
	term.State = StateClaimed
	return term
}

// ReceivedSince holds for mail committed at or after t.
func ReceivedSince(t time.Time) Term {
	return Is("received since "+t.UTC().Format(time.RFC3339), func(m *Mail) bool { return !m.ReceivedAt.Before(t) })
}

// Larger holds for mail of more than size bytes.
func Larger(size int64) Term {
	return Is(fmt.Sprintf("over %d bytes", size), func(m *Mail) bool { return m.Size > size })
}

// Is makes a term from a test of the summary. what completes "it is …".
func Is(what string, holds func(*Mail) bool) Term {
	return Term{Op: OpLeaf, field: "is", want: what, holds: holds, missed: func(*Mail) string { return "it is not " + what }}
}

// HasName reports whether a run ID or tag is among names, ignoring case.
func HasName(names []string, want string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return fold.Case(name) == fold.Case(want) })
}
