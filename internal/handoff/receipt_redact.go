package handoff

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// wording is a receipt's sentences with their values kept apart, so that they can be redacted for any audience.
type wording struct {
	Explanation phrase.Text   `json:"explanation,omitempty"`
	MatchReason phrase.Text   `json:"matchReason,omitempty"`
	Details     []phrase.Text `json:"details,omitempty"` // of each observed mail
}

// codes returns the secrets that the receipt knows of.
func (r *record) codes() []string {
	codes := append([]string{optional.OrZero(r.Code)}, r.AllCodes...)
	for _, seen := range r.Observed {
		codes = append(codes, seen.CodesFound...)
	}
	return codes
}

// mayHaveUnknownCode reports whether a mail that the receipt mentions may have a code that it does not know of.
func (r *record) mayHaveUnknownCode(seen verdict.Observed) bool {
	return seen.Reason == verdict.Deleted || r.Extraction.Code != nil && len(seen.CodesFound) == 0
}

// redacted returns the receipt as an audience may see it.
func (r *record) redacted(redactor verdict.Redactor) Receipt {
	redactor = redactor.WithBodyWords(r.Filter.BodyIncludes)
	words := r.Wording
	if words == nil {
		words = wordingOfSentences(r.Receipt)
	}
	out := r.Receipt
	out.Code = nil
	out.VerificationURL = nil
	out.Redacted = nil
	out.Filter = redactFilter(r.Filter, redactor)
	out.Subject = redactValue(r.Subject, phrase.Mail, redactor)
	out.Inbox = redactValue(r.Inbox, phrase.Address, redactor)
	out.Test = redactValue(r.Test, phrase.Name, redactor)
	out.MatchReason = optional.Of(redactor.Text(words.MatchReason))
	out.Explanation = redactor.Text(words.Explanation)

	out.Observed = slices.Clone(r.Observed)
	for i, seen := range r.Observed {
		forMail := redactor
		if r.mayHaveUnknownCode(seen) {
			forMail = redactor.Unsure()
		}
		if i == 0 {
			out.Explanation = forMail.Text(words.Explanation) // if it mentions a mail, it is the first
		}
		seen.Subject = forMail.Value(phrase.Mail, seen.Subject)
		seen.Detail = forMail.Text(words.Details[i])
		seen.CodesFound = []string{}
		seen.Preview = ""
		out.Observed[i] = seen
	}
	return out
}

func redactValue(value *string, kind phrase.Kind, redactor verdict.Redactor) *string {
	return optional.Of(redactor.Value(kind, optional.OrZero(value)))
}

func redactFilter(f match.Spec, redactor verdict.Redactor) match.Spec {
	f.Inbox = verdict.MaskAddresses(f.Inbox)
	for _, value := range []*string{&f.To, &f.From, &f.Subject, &f.SubjectRegex, &f.Attachment, &f.About, &f.Q} {
		*value = redactor.Value(phrase.Filter, *value)
	}
	f.BodyIncludes = redactor.Value(phrase.FilterBody, f.BodyIncludes)
	if name, value, ok := strings.Cut(f.Header, ":"); ok {
		f.Header = name + ": " + redactor.Value(phrase.FilterHeader, strings.TrimSpace(value))
	}
	return f
}

// wordingOfSentences is for a receipt from a format 1 database, which has only finished sentences. Any value in them
// is in quotes or is an address, and its kind is not known, so all that is in quotes is hidden.
func wordingOfSentences(r Receipt) *wording {
	split := func(sentence string) phrase.Text {
		before, rest, found := strings.Cut(sentence, `"`)
		if !found {
			return phrase.Sprintf("%s", verdict.MaskAddresses(sentence))
		}
		after := rest[strings.LastIndex(rest, `"`)+1:]
		return phrase.Sprintf("%s%s%s", verdict.MaskAddresses(before), phrase.Quoted(phrase.Code, rest), verdict.MaskAddresses(after))
	}
	words := &wording{Explanation: split(r.Explanation), MatchReason: split(optional.OrZero(r.MatchReason))}
	for _, seen := range r.Observed {
		words.Details = append(words.Details, split(seen.Detail))
	}
	return words
}

// logClaim writes the same fields for every claim, and nothing of a mail's content.
func logClaim(log *slog.Logger, r *record) {
	test := optional.OrZero(r.Test)
	if test != "" {
		test = verdict.NewRedactor(verdict.RunReport, r.codes()).Value(phrase.Name, test)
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
