package match

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// Op says how a term combines its Sub terms.
type Op int

// The zero Term is an And of nothing, and so holds for every mail.
const (
	OpAnd Op = iota
	OpOr
	OpNot
	OpLeaf
)

// Term is a condition on a mail: a tree of AND, OR and NOT over the leaves that this package's constructors make.
type Term struct {
	Op    Op
	Sub   []Term
	Hints Hints

	leaf *leaf // set where Op is OpLeaf
}

// Hints let a search skip mail that cannot match. They never make a mail match.
type Hints struct {
	PostingKey string        // only mail with this posting key can match
	IndexToken string        // only mail with this among its IndexTokens can match
	Substrings []string      // only mail whose SearchText has one of these can match
	State      message.State // only mail in this state can match
}

// leaf is one test of a mail. Its functions are called only on a mail that has the part that it needs.
type leaf struct {
	needs Part
	holds func(*Mail) bool

	label     phrase.Text             // the filter field and its value, such as `subject "Confirm"`
	whyNot    func(*Mail) phrase.Text // a clause on how a mail fails the test
	why       func(*Mail) phrase.Text // optional: how a mail passes it, where that is not plain
	recipient string                  // optional: the canonical address or *@domain that it asks for
	stateful  bool                    // a mail can come to meet it, or stop meeting it, after its commit
}

func newLeaf(hints Hints, l leaf) Term { return Term{Op: OpLeaf, Hints: hints, leaf: &l} }

// And holds when all terms do.
func And(terms ...Term) Term { return Term{Op: OpAnd, Sub: terms} }

// Or holds when any term does.
func Or(terms ...Term) Term { return Term{Op: OpOr, Sub: terms} }

// Not holds when term does not.
func Not(term Term) Term {
	return Term{Op: OpNot, Sub: []Term{term}, Hints: Hints{State: oppositeStates[term.Hints.State]}}
}

var oppositeStates = map[message.State]message.State{
	message.StateRead:      message.StateUnread,
	message.StateUnread:    message.StateRead,
	message.StateClaimed:   message.StateUnclaimed,
	message.StateUnclaimed: message.StateClaimed,
}

// Required flattens nested ANDs into the terms that must all hold.
func (t Term) Required() []Term {
	if t.Op != OpAnd {
		return []Term{t}
	}
	var all []Term
	for _, sub := range t.Sub {
		all = append(all, sub.Required()...)
	}
	return all
}

// DependsOnState reports whether the answer for a mail can change, as it is read, tagged or claimed.
func (t Term) DependsOnState() bool {
	if t.leaf != nil {
		return t.leaf.stateful
	}
	return slices.ContainsFunc(t.Sub, Term.DependsOnState)
}

// Recipient returns the canonical address or *@domain of a term made by To, and "" for any other.
func (t Term) Recipient() string {
	if t.leaf == nil {
		return ""
	}
	return t.leaf.recipient
}

// Recipient returns the first recipient that terms name, or "".
func Recipient(terms []Term) string {
	for _, term := range terms {
		if recipient := term.Recipient(); recipient != "" {
			return recipient
		}
	}
	return ""
}
