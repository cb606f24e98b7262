package message

import "time"

// Summary is what the store knows of a mail without reading its bytes.
type Summary struct {
	Seq        int64 // its sequence number in the order of commits
	ID         string
	Cursor     string
	ReceivedAt time.Time
	Size       int64
	BareLFs    int64 // line ends that have no CR
	Envelope   Envelope
	User       string // the SMTP user name

	Subject              string
	From                 *Address
	To, Cc, Bcc, ReplyTo []Address
	MessageID            string

	Runs    []string
	Tags    []string
	Read    bool
	Claims  []Claim
	Leases  LeasedCopies `json:",omitempty"`
	Preview *Preview     // nil until the body has been read
}

// MemorySize estimates the bytes that the summary takes.
func (s *Summary) MemorySize() int {
	const perSummary, perString = 512, 16
	size := perSummary + len(s.Subject) + len(s.MessageID)
	if s.From != nil {
		size += len(s.From.Name) + len(s.From.Address)
	}
	for _, list := range [][]Address{s.To, s.Cc, s.Bcc, s.ReplyTo} {
		for _, a := range list {
			size += 2*perString + len(a.Name) + len(a.Address)
		}
	}
	for _, list := range [][]string{s.Envelope.To, s.Runs, s.Tags} {
		for _, text := range list {
			size += perString + len(text)
		}
	}
	if s.Preview != nil {
		size += len(s.Preview.Snippet) + len(s.Preview.Link)
	}
	return size
}

// Claim says that one recipient's copy of a mail is taken.
type Claim struct {
	Recipient string // in canonical form
	ID        string
}

// Preview is what a list shows of a mail's body.
type Preview struct {
	Snippet     string
	Code        string
	Link        string
	Attachments int // not counting the inline ones
	Inline      int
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
	StatePartlyUnclaimed // at least one recipient's copy is unclaimed
)

// Tombstone is what remains of a deleted mail, for diagnoses and expectations.
type Tombstone struct {
	Summary
	At          time.Time
	By          string // for people: the route or the retention flag that deleted it
	ByRetention bool
}
