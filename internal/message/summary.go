package message

import "time"

// Summary is what the store knows of a mail without opening it. Summaries are shared: copy one before changing it.
type Summary struct {
	Seq        int64 // its place in the order of commits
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

	Runs   []string
	Tags   []string
	Read   bool
	Claims []Claim
	Digest *Digest // nil until the body has been read
}

// Claim says that one recipient's copy of a mail is taken.
type Claim struct {
	Recipient string // in canonical form
	ID        string
}

// Digest is what a list shows of a mail's body.
type Digest struct {
	Snippet     string
	Code        string
	Link        string
	Attachments int // not counting the inline ones
	Inline      int
}

// Deleted is what remains of a deleted mail, for diagnoses and expectations.
type Deleted struct {
	Summary
	At time.Time
	By string // the route that deleted it, or "retention (--flag)"
}
