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
func To(address string) Term { return to(message.CanonicalAddress(address), phrase.Filter) }

// to takes a canonical address, and where that came from.
func to(want string, source phrase.Kind) Term {
	hints := Hints{Substrings: []string{fold.Loose(strings.TrimPrefix(want, "*"))}}
	if !strings.HasPrefix(want, "*@") {
		hints.PostingKey = message.RecipientKey(want)
	}
	return newLeaf(hints, leaf{
		needs:     PartSummary,
		label:     phrase.Sprintf("to %s", phrase.Bare(source, want)),
		recipient: want,
		holds:     func(m *Mail) bool { return m.Envelope.IsFor(want) },
		whyNot: func(m *Mail) phrase.Text {
			return phrase.Sprintf("it went to %s, not to %s", phrase.BareList(phrase.Address, m.Envelope.To), phrase.Bare(source, want))
		},
	})
}

// ForInbox is To for an inbox. It leaves out mail that belongs to another lease of the same address.
func ForInbox(address string, id int64) Term {
	term := to(address, phrase.Address)
	isForAddress := term.leaf.holds
	term.leaf.holds = func(m *Mail) bool { return isForAddress(m) && !m.Leases.OwnedByOther(address, id) }
	return term
}

// InRun holds when the mail carries the run's marker.
func InRun(id string) Term {
	key := message.RunKey(id)
	runID := phrase.Bare(phrase.Name, id)
	return newLeaf(Hints{PostingKey: key, IndexToken: key}, leaf{
		needs: PartSummary,
		label: phrase.Sprintf("run %s", runID),
		holds: func(m *Mail) bool { return message.HasName(m.Runs, id) },
		whyNot: func(m *Mail) phrase.Text {
			if len(m.Runs) == 0 {
				return phrase.Sprintf("it carries no marker of run %s", runID)
			}
			return phrase.Sprintf("it belongs to run %s, not to run %s", phrase.BareList(phrase.Name, m.Runs), runID)
		},
	})
}

// Tagged holds when the mail has this tag.
func Tagged(tag string) Term {
	term := state(phrase.Sprintf("tagged %s", filterValue(tag)), func(m *Mail) bool { return message.HasName(m.Tags, tag) })
	term.Hints.PostingKey = message.TagKey(tag)
	return term
}

// HasTags holds when the mail has any tag.
func HasTags() Term {
	return state(phrase.Sprintf("tagged"), func(m *Mail) bool { return len(m.Tags) > 0 })
}

// Read holds for mail that is marked as read.
func Read() Term {
	term := state(phrase.Sprintf("read"), func(m *Mail) bool { return m.Read })
	term.Hints.State = message.StateRead
	return term
}

// Claimed holds when any recipient's copy is claimed.
func Claimed() Term {
	term := state(phrase.Sprintf("claimed"), func(m *Mail) bool { return len(m.Claims) > 0 })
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

// Is makes a term from a test of the summary. what completes "it is …", and is never redacted.
func Is(what string, holds func(*Mail) bool) Term {
	return property(phrase.Sprintf("%s", what), PartSummary, holds)
}

// BodyIs is Is for a test that needs the mail parsed.
func BodyIs(what string, holds func(*Mail) bool) Term {
	return property(phrase.Sprintf("%s", what), PartBody, holds)
}

// state is Is for something that changes after a mail's commit.
func state(what phrase.Text, holds func(*Mail) bool) Term {
	term := property(what, PartSummary, holds)
	term.leaf.stateful = true
	return term
}

func property(what phrase.Text, needs Part, holds func(*Mail) bool) Term {
	return newLeaf(Hints{}, leaf{
		needs:  needs,
		label:  phrase.Sprintf("is %s", what),
		holds:  holds,
		whyNot: func(*Mail) phrase.Text { return phrase.Sprintf("it is not %s", what) },
	})
}
