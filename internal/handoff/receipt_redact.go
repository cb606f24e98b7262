package handoff

import (
	"log/slog"
	"slices"

	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// Redact returns a copy that is safe to keep as a CI artifact: addresses masked, and no body, code or link.
func (r Receipt) Redact() Receipt { return r.redact(verdict.NewRedactor(r.codes())) }

func (r Receipt) codes() []string {
	codes := []string{optional.OrZero(r.Code)}
	for _, seen := range r.Observed {
		codes = append(codes, seen.CodesFound...)
	}
	return codes
}

func (r Receipt) redact(redactor verdict.Redactor) Receipt {
	redactor = redactor.AlsoHiding(r.Filter.BodyIncludes)
	r.Code = nil
	r.VerificationURL = nil
	r.Redacted = nil
	r.Explanation = redactor.Explanation(r.Explanation)
	r.MatchReason = mapText(r.MatchReason, redactor.Explanation)
	r.Subject = mapText(r.Subject, redactor.Text)
	r.Inbox = mapText(r.Inbox, verdict.MaskAddress)
	r.Test = mapText(r.Test, redactor.Name)

	f := &r.Filter
	f.Inbox = verdict.MaskAddresses(f.Inbox)
	f.To = verdict.MaskAddresses(f.To)
	for _, value := range []*string{&f.From, &f.Subject, &f.SubjectRegex, &f.BodyIncludes, &f.Attachment, &f.Header, &f.About, &f.Q} {
		*value = redactor.Text(*value)
	}
	r.Observed = slices.Clone(r.Observed)
	for i := range r.Observed {
		seen := &r.Observed[i]
		seen.Subject = redactor.Text(seen.Subject)
		seen.Detail = redactor.Explanation(seen.Detail)
		seen.CodesFound = []string{}
		seen.Preview = ""
	}
	return r
}

func mapText(text *string, change func(string) string) *string {
	if text == nil {
		return nil
	}
	return new(change(*text))
}

// logClaim writes the same fields for every claim, and nothing of a mail's content.
func logClaim(log *slog.Logger, r *Receipt) {
	test := optional.OrZero(r.Test)
	if test != "" {
		test = verdict.NewRedactor(r.codes()).Name(test)
	}
	log.Info("claim",
		"verdict", string(r.Verdict),
		"retryable", r.Retryable,
		"run", optional.OrZero(r.RunID),
		"test", test,
		"attempt", optional.OrZero(r.Attempt),
		"inbox", verdict.MaskAddress(optional.OrZero(r.Inbox)),
		"claim_id", optional.OrZero(r.ClaimID),
		"message_id", optional.OrZero(r.MessageID),
		"elapsed_ms", r.ElapsedMs,
		"in_window", r.InWindow)
}
