package match

import (
	"fmt"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// To holds when an envelope recipient is address, or is at the domain of "*@domain".
func To(address string) Term {
	want := message.CanonicalAddress(address)
	hints := Hints{Substrings: []string{fold.Loose(strings.TrimPrefix(want, "*"))}}
	if !strings.HasPrefix(want, "*@") {
		hints.PostingKey = message.RecipientKey(want)
	}
	return newLeaf(hints, leaf{
		needs:     PartSummary,
		label:     "to " + want,
		recipient: want,
		holds:     func(m *Mail) bool { return m.Envelope.IsFor(want) },
		whyNot: func(m *Mail) string {
			return fmt.Sprintf("it went to %s, not to %s", phrase.List(m.Envelope.To), want)
		},
	})
}

// InRun holds when the mail carries the run's marker.
func InRun(id string) Term {
	key := message.RunKey(id)
	return newLeaf(Hints{PostingKey: key, IndexToken: key}, leaf{
		needs: PartSummary,
		label: "run " + id,
		holds: func(m *Mail) bool { return message.HasName(m.Runs, id) },
		whyNot: func(m *Mail) string {
			if len(m.Runs) == 0 {
				return "it carries no marker of run " + id
			}
			return fmt.Sprintf("it belongs to run %s, not to run %s", phrase.List(m.Runs), id)
		},
	})
}

// Tagged holds when the mail has this tag.
func Tagged(tag string) Term {
	term := Is("tagged "+phrase.Quote(tag), func(m *Mail) bool { return message.HasName(m.Tags, tag) })
	term.Hints.PostingKey = message.TagKey(tag)
	return term
}

// HasTags holds when the mail has any tag.
func HasTags() Term {
	return Is("tagged", func(m *Mail) bool { return len(m.Tags) > 0 })
}

// Read holds for mail that is marked as read.
func Read() Term {
	term := Is("read", func(m *Mail) bool { return m.Read })
	term.Hints.State = message.StateRead
	return term
}

// Claimed holds when any recipient's copy is claimed.
func Claimed() Term {
	term := Is("claimed", func(m *Mail) bool { return len(m.Claims) > 0 })
	term.Hints.State = message.StateClaimed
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
func Is(what string, holds func(*Mail) bool) Term { return property(what, PartSummary, holds) }

func property(what string, needs Part, holds func(*Mail) bool) Term {
	return newLeaf(Hints{}, leaf{
		needs:  needs,
		label:  "is " + what,
		holds:  holds,
		whyNot: func(*Mail) string { return "it is not " + what },
	})
}
