// Package verdict says why a claim got no mail, and makes receipts safe to keep. It reads nothing itself.
package verdict

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// finding is one thing that was seen, and the verdict that it would give.
type finding struct {
	verdict     Verdict
	retryable   bool
	explanation phrase.Text

	mail   *message.Summary // nil if no mail is involved
	detail phrase.Text      // why the claim did not take that mail
}

// Diagnose weighs the evidence. Of all findings, the one whose verdict comes first in Verdicts wins.
func Diagnose(e Evidence) Diagnosis {
	findings := slices.Concat(
		e.openTransaction(),
		e.failedAttempt(),
		e.fullDisk(),
		e.mismatches(),
		e.matches(),
		e.deletions(),
		e.misaddressed(),
		e.tooEarly(),
	)
	slices.SortStableFunc(findings, func(a, b finding) int { return a.verdict.rank() - b.verdict.rank() })
	findings = append(findings, e.noDelivery())

	best := findings[0]
	d := Diagnosis{Verdict: best.verdict, Retryable: best.retryable, Explanation: best.explanation, Observed: []Observed{}}
	for _, f := range findings {
		if f.mail == nil || len(d.Observed) == MaxObserved {
			continue
		}
		d.Details = append(d.Details, f.detail)
		d.Observed = append(d.Observed, Observed{
			MessageID:  f.mail.ID,
			Subject:    f.mail.Subject,
			ReceivedAt: message.Time{Time: f.mail.ReceivedAt},
			Reason:     f.verdict,
			Detail:     f.detail.String(),
			CodesFound: []string{},
		})
	}
	return d
}
