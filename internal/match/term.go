package match

import (
	"slices"
	"strings"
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
// Holds alone decides. The exported fields are hints with which the store skips mail that cannot match.
type Term struct {
	Op  Op
	Sub []Term

	Key     string   // only mail with this key (see Keys) can match
	Mark    string   // only mail with this mark (see Marks) can match
	Needles []string // only mail whose SearchText has one of these can match
	State   State    // only mail in this state can match

	field     string // the filter field that it came from, and
	want      string // its value, for explanations
	recipient bool   // want is a canonical address or *@domain
	opens     bool   // the summary is not enough to decide it
	byNeedle  bool   // having a needle is all that it asks
	holds     func(*Mail) bool
	missed    func(*Mail) string // says how a mail fails it, as a clause
	met       func(*Mail) string // says how a mail fits it, where that is not plain
}

// State is something about a mail that changes after its commit.
type State int

// The states that the store can select by.
const (
	AnyState State = iota
	StateRead
	StateUnread
	StateClaimed
	StateUnclaimed
	StatePartlyFree // at least one recipient's copy is unclaimed
)

// And holds when all terms do.
func And(terms ...Term) Term { return Term{Op: OpAnd, Sub: terms} }

// Or holds when any term does.
func Or(terms ...Term) Term { return Term{Op: OpOr, Sub: terms} }

// Not holds when term does not.
func Not(term Term) Term {
	opposite := map[State]State{
		StateRead: StateUnread, StateUnread: StateRead, StateClaimed: StateUnclaimed, StateUnclaimed: StateClaimed,
	}
	return Term{Op: OpNot, Sub: []Term{term}, State: opposite[term.State]}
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

// Answer is what can be said of a term from part of a mail.
type Answer int

// In this order, AND is the least of its parts, OR the greatest and NOT the negative.
const (
	No Answer = iota - 1
	Maybe
	Yes
)

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

// Holds reports whether m meets the term, opening it only if its summary does not settle that.
func (t Term) Holds(m *Mail) bool {
	if known := t.BySummary(m); known != Maybe {
		return known == Yes
	}
	return Yes == t.decide(func(leaf *Term) Answer {
		// The indexed text is far cheaper than a parse, and rules most mail out.
		if leaf.opens && leaf.Needles != nil && m.Digest != nil && !hasAny(m.SearchText(), leaf.Needles) {
			return No
		}
		return answer(leaf.holds(m))
	})
}

// BySummary answers without opening the mail.
func (t Term) BySummary(m *Mail) Answer {
	return t.decide(func(leaf *Term) Answer {
		if leaf.opens {
			return Maybe
		}
		return answer(leaf.holds(m))
	})
}

// ByText answers from a mail's SearchText alone.
func (t Term) ByText(text string) Answer {
	return t.decide(func(leaf *Term) Answer {
		switch {
		case leaf.Needles != nil && !hasAny(text, leaf.Needles):
			return No
		case leaf.byNeedle:
			return Yes
		}
		return Maybe
	})
}

func (t *Term) decide(leaf func(*Term) Answer) Answer {
	switch t.Op {
	case OpAnd:
		result := Yes
		for i := 0; i < len(t.Sub) && result != No; i++ {
			result = min(result, t.Sub[i].decide(leaf))
		}
		return result
	case OpOr:
		result := No
		for i := 0; i < len(t.Sub) && result != Yes; i++ {
			result = max(result, t.Sub[i].decide(leaf))
		}
		return result
	case OpNot:
		return -t.Sub[0].decide(leaf)
	}
	return leaf(t)
}

func hasAny(text string, needles []string) bool {
	return slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) })
}
