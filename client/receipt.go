package client

import "time"

// Verdict is how a claim or an expectation ended.
type Verdict string

// The verdicts of a claim.
const (
	Claimed            Verdict = "claimed"
	DeliveryInProgress Verdict = "delivery_in_progress"
	ExtractionFailed   Verdict = "extraction_failed"
	SMTPRejected       Verdict = "smtp_rejected"
	AlreadyClaimed     Verdict = "already_claimed"
	Deleted            Verdict = "deleted"
	FilterMismatch     Verdict = "filter_mismatch"
	WrongRecipient     Verdict = "wrong_recipient"
	Stale              Verdict = "stale"
	NoDelivery         Verdict = "no_delivery"
)

// The verdicts of an expectation. It can also end as SMTPRejected, DeliveryInProgress or Deleted.
const (
	Met     Verdict = "met"
	TooMany Verdict = "too_many"
	TooFew  Verdict = "too_few"
)

// Receipt is the answer to a claim, whether or not it got a mail. What is unknown has its zero value.
type Receipt struct {
	Answer
	Verdict     Verdict `json:"verdict"`
	Retryable   bool    `json:"retryable"` // waiting longer or sending again can help
	Explanation string  `json:"explanation"`

	RunID   string `json:"runId"`
	RunURL  string `json:"runUrl"`
	Test    string `json:"test"`
	Attempt int    `json:"attempt"`
	Inbox   string `json:"inbox"` // the address
	InboxID string `json:"inboxId"`
	Filter  Filter `json:"filter"`

	CreatedAt   time.Time `json:"createdAt"`
	TriggeredAt time.Time `json:"triggeredAt,omitzero"`
	QueuedAt    time.Time `json:"queuedAt,omitzero"` // the mail's Date, by the app's clock
	ReceivedAt  time.Time `json:"receivedAt,omitzero"`
	ObservedAt  time.Time `json:"observedAt"`
	ElapsedMs   int64     `json:"elapsedMs"`
	WaitMs      int64     `json:"waitMs"`
	ReleasedAt  time.Time `json:"releasedAt,omitzero"`

	ClaimID         string   `json:"claimId"`
	MessageID       string   `json:"messageId"`
	Subject         string   `json:"subject"`
	MatchReason     string   `json:"matchReason"`
	AlsoMatched     []string `json:"alsoMatched"` // other unclaimed mail that matched
	Code            string   `json:"code"`
	VerificationURL string   `json:"verificationUrl"`

	InWindow int64      `json:"inWindow"` // how many mails came after the boundary, to anyone
	Observed []Observed `json:"observed"`

	// Redacted is a copy that is safe to print: without the mail's codes, passwords, link paths and queries.
	Redacted *Receipt `json:"redacted,omitempty"`
}

// Observed is a mail that nearly matched a claim.
type Observed struct {
	MessageID  string    `json:"messageId"`
	Subject    string    `json:"subject"`
	ReceivedAt time.Time `json:"receivedAt"`
	Reason     Verdict   `json:"reason"`
	Detail     string    `json:"detail"`
	CodesFound []string  `json:"codesFound"`
	Preview    string    `json:"preview,omitempty"`
}
