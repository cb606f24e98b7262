package handoff

import (
	"fmt"

	"github.com/segmentio/encoding/json" // faster than encoding/json, and every claim stores a record

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// Receipt is the answer to a claim. It has the same keys whether or not the claim got a mail, null where unknown.
type Receipt struct {
	ID string `json:"-"` // of a failed claim too, for its place on the run's page

	Verdict     verdict.Verdict `json:"verdict" enum:"claimed,delivery_in_progress,extraction_failed,smtp_rejected,already_claimed,deleted,filter_mismatch,wrong_recipient,stale,no_delivery"`
	Retryable   bool            `json:"retryable" doc:"Whether waiting longer or sending again can help."`
	Explanation string          `json:"explanation"`

	RunID   *string    `json:"runId"`
	RunURL  *string    `json:"runUrl" doc:"This claim on its run's page in the inspector."`
	Test    *string    `json:"test"`
	Attempt *int       `json:"attempt"`
	Inbox   *string    `json:"inbox" doc:"The address that the claim named."`
	InboxID *string    `json:"inboxId"`
	Filter  match.Spec `json:"filter"`

	CreatedAt   message.Time  `json:"createdAt" doc:"When the claim began."`
	TriggeredAt *message.Time `json:"triggeredAt" nullable:"true" doc:"The inbox's trigger, or else the filter's since."`
	QueuedAt    *message.Time `json:"queuedAt" nullable:"true" doc:"The mail's Date header, by the app's clock."`
	ReceivedAt  *message.Time `json:"receivedAt" nullable:"true"`
	ObservedAt  message.Time  `json:"observedAt" doc:"When the claim saw its mail, or gave up."`
	ElapsedMs   int64         `json:"elapsedMs"`
	WaitMs      int64         `json:"waitMs" doc:"How long the claim was allowed to wait."`
	ReleasedAt  *message.Time `json:"releasedAt" nullable:"true" doc:"In a run's report: when the mail was given back."`

	ClaimID         *string  `json:"claimId"`
	MessageID       *string  `json:"messageId"`
	Subject         *string  `json:"subject"`
	MatchReason     *string  `json:"matchReason"`
	AlsoMatched     []string `json:"alsoMatched" doc:"Up to ten other unclaimed mails that fitted."`
	Code            *string  `json:"code"`
	VerificationURL *string  `json:"verificationUrl"`

	InWindow int64              `json:"inWindow" doc:"How many mails came after the boundary, to anyone."`
	Observed []verdict.Observed `json:"observed" doc:"Up to ten near misses."`

	Redacted *Receipt `json:"redacted,omitempty" doc:"If asked for: this receipt without the mail's codes and link paths, for a failure message."`
}

// record is a receipt as it is stored, with what is needed to recognise a repeat of its claim, or mail that came too late.
type record struct {
	Receipt
	Extraction  extraction   `json:"ask"`
	Selection   selection    `json:"selection"`
	InboxSerial store.Serial `json:"inboxId,omitempty"`  // stored in place of Receipt.InboxID
	UpTo        int64        `json:"upTo"`               // the last seq that the claim saw
	AllCodes    []string     `json:"allCodes,omitempty"` // of the claimed mail, for redaction
	Wording     *wording     `json:"wording,omitempty"`
}

// selection is how a claim picks among the mail that matches. The defaults are its zero value.
type selection struct {
	Newest   bool `json:"newest,omitempty"`
	MinCount int  `json:"minCount,omitempty"`
}

func selectionOf(request ClaimRequest) selection {
	chosen := selection{Newest: request.Pick == "newest"}
	if request.MinCount > 1 {
		chosen.MinCount = request.MinCount
	}
	return chosen
}

// extraction is the code and link that a claim asks for.
type extraction struct {
	Code *match.CodeSpec `json:"code,omitempty"`
	Link *match.LinkSpec `json:"link,omitempty"`
}

func extractionOf(request ClaimRequest) extraction {
	return extraction{Code: request.Code, Link: request.Link}
}

func (r *record) encode() ([]byte, error) { return json.Marshal(r) }

func decodeRecord(stored store.Receipt) (*record, error) {
	var r record
	if err := json.Unmarshal(stored.Body, &r); err != nil {
		return nil, fmt.Errorf("decode receipt %s: %w", stored.ID, err)
	}
	if r.Wording != nil { // a receipt from format 1 keeps the runUrl that it was issued with
		r.ID = stored.ID.String()
	}
	r.InboxID = optional.Of(r.InboxSerial.String())
	r.ReleasedAt = message.Optional(stored.ReleasedAt)
	return &r, nil
}
