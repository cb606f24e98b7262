package verdict

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// Verdict is how a claim or an expectation ended.
type Verdict string

// The verdicts. Of those that apply, the one listed first in Verdicts wins.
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

// Verdicts lists them all in order of precedence.
var Verdicts = []Verdict{
	Claimed, DeliveryInProgress, ExtractionFailed, SMTPRejected, AlreadyClaimed, Deleted,
	FilterMismatch, WrongRecipient, Stale, NoDelivery,
}

// Observed is a mail that nearly met a claim.
type Observed struct {
	MessageID  string       `json:"messageId"`
	Subject    string       `json:"subject"`
	ReceivedAt message.Time `json:"receivedAt"`
	Reason     Verdict      `json:"reason" enum:"extraction_failed,already_claimed,deleted,filter_mismatch,wrong_recipient,stale,no_delivery"`
	Detail     string       `json:"detail" doc:"Why the claim did not take it."`
	CodesFound []string     `json:"codesFound"`
	Preview    string       `json:"preview,omitempty" doc:"The first words of the body, if the claim asked for previews."`
}

// Diagnosis is why a claim got no mail.
type Diagnosis struct {
	Verdict     Verdict
	Retryable   bool
	Explanation phrase.Text
	Observed    []Observed
	Details     []phrase.Text // of each observed mail
}

func (v Verdict) rank() int { return slices.Index(Verdicts, v) }
