package inbox

import (
	"encoding/json"
	"slices"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
)

// Receipt is the answer to a claim. It has the same keys whether or not the claim got a mail, null where unknown.
type Receipt struct {
	Verdict     match.Verdict `json:"verdict" enum:"claimed,delivery_in_progress,extraction_failed,smtp_rejected,already_claimed,deleted,filter_mismatch,wrong_recipient,stale,no_delivery"`
	Retryable   bool          `json:"retryable" doc:"Whether waiting longer or sending again can help."`
	Explanation string        `json:"explanation"`

	RunID   *string    `json:"runId"`
	RunURL  *string    `json:"runUrl" doc:"The run's page in the inspector."`
	Test    *string    `json:"test"`
	Attempt *int       `json:"attempt"`
	Inbox   *string    `json:"inbox" doc:"The address that the claim named."`
	Filter  match.Spec `json:"filter"`

	CreatedAt   message.Time  `json:"createdAt" doc:"When the claim began."`
	TriggeredAt *message.Time `json:"triggeredAt" nullable:"true" doc:"The inbox's trigger, or else the filter's since."`
	QueuedAt    *message.Time `json:"queuedAt" nullable:"true" doc:"The mail's Date header, by the app's clock."`
	ReceivedAt  *message.Time `json:"receivedAt" nullable:"true"`
	ObservedAt  message.Time  `json:"observedAt" doc:"When the claim saw its mail, or gave up."`
	ElapsedMs   int64         `json:"elapsedMs"`
	ReleasedAt  *message.Time `json:"releasedAt" nullable:"true" doc:"In a run's report: when the mail was given back."`

	ClaimID         *string  `json:"claimId"`
	MessageID       *string  `json:"messageId"`
	Subject         *string  `json:"subject"`
	MatchReason     *string  `json:"matchReason"`
	AlsoMatched     []string `json:"alsoMatched" doc:"Up to ten other free mails that fitted."`
	Code            *string  `json:"code"`
	VerificationURL *string  `json:"verificationUrl"`

	InWindow int64            `json:"inWindow" doc:"How many mails came after the boundary, to anyone."`
	Observed []match.Observed `json:"observed" doc:"Up to ten near misses."`

	Redacted *Receipt `json:"redacted,omitempty" doc:"If asked for: this receipt as a run report shows it, safe to keep."`
}

// record is a receipt as it is stored, with what is needed to know a repeat of its claim, or mail that came too late.
type record struct {
	Receipt
	Ask     ask          `json:"ask"`
	InboxID store.Serial `json:"inboxId,omitempty"`
	UpTo    int64        `json:"upTo"` // the last place that the claim saw
}

// ask is what a claim wants besides its filter.
type ask struct {
	Code *match.CodeSpec `json:"code,omitempty"`
	Link *match.LinkSpec `json:"link,omitempty"`
}

func readRecord(stored store.Receipt) (*record, error) {
	var r record
	err := json.Unmarshal(stored.Body, &r)
	r.ReleasedAt = message.Optional(stored.ReleasedAt)
	return &r, err
}

// ClaimReceipt gives the receipt of one of a mail's claims.
func (in *Inbox) ClaimReceipt(claim message.Claim) (*Receipt, error) {
	stored, err := in.store.Receipt(store.ParseSerial(claim.ID))
	if err != nil {
		return nil, err
	}
	r, err := readRecord(stored)
	return &r.Receipt, err
}

// Redact gives a copy that is safe to keep as a CI artifact: addresses masked, and no body, code or link.
func (r Receipt) Redact() Receipt { return r.redact(match.NewRedactor(r.codes())) }

func (r Receipt) codes() []string {
	codes := []string{optional.OrZero(r.Code)}
	for _, seen := range r.Observed {
		codes = append(codes, seen.CodesFound...)
	}
	return codes
}

func (r Receipt) redact(redactor match.Redactor) Receipt {
	redactor = redactor.AlsoHiding(r.Filter.BodyIncludes)
	replace := func(text *string, with func(string) string) *string {
		if text == nil {
			return nil
		}
		return new(with(*text))
	}
	r.Code, r.VerificationURL, r.Redacted = nil, nil, nil
	r.Explanation, r.MatchReason = redactor.Explanation(r.Explanation), replace(r.MatchReason, redactor.Explanation)
	r.Subject, r.Inbox, r.Test = replace(r.Subject, redactor.Text), replace(r.Inbox, match.MaskAddress), replace(r.Test, redactor.Name)

	f := &r.Filter
	f.Inbox, f.To = match.MaskAddresses(f.Inbox), match.MaskAddresses(f.To)
	for _, value := range []*string{&f.From, &f.Subject, &f.SubjectRegex, &f.BodyIncludes, &f.Attachment, &f.Header, &f.About, &f.Q} {
		*value = redactor.Text(*value)
	}
	r.Observed = slices.Clone(r.Observed)
	for i := range r.Observed {
		seen := &r.Observed[i]
		seen.Subject, seen.Detail, seen.CodesFound, seen.Preview = redactor.Text(seen.Subject), redactor.Explanation(seen.Detail), []string{}, ""
	}
	return r
}

// logClaim writes the same fields for every claim, and nothing of a mail's content.
func (in *Inbox) logClaim(r *Receipt) {
	test := optional.OrZero(r.Test)
	if test != "" {
		test = match.NewRedactor(r.codes()).Name(test)
	}
	in.log.Info("claim", "verdict", string(r.Verdict), "retryable", r.Retryable, "run", optional.OrZero(r.RunID),
		"test", test, "attempt", optional.OrZero(r.Attempt), "inbox", match.MaskAddress(optional.OrZero(r.Inbox)),
		"claim_id", optional.OrZero(r.ClaimID), "message_id", optional.OrZero(r.MessageID), "elapsed_ms", r.ElapsedMs, "in_window", r.InWindow)
}
