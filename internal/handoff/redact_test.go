package handoff_test

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
)

func TestAFailureMessageKeepsWhatExplainsIt(t *testing.T) {
	const invoice = "Subject: Your invoice 2027-0042\nX-Token: abcdefgh\n\n" +
		"Your verification code is 482913.\n\nConfirm your address: http://127.0.0.1:3000/confirm?token=abc"
	for _, tt := range []struct {
		request             handoff.ClaimRequest
		inMessage, inReport string
	}{
		{request: from(match.Spec{Subject: "Your invoice 2027-0043"}),
			inMessage: `its subject "Your invoice 2027-0042" does not include "Your invoice 2027-0043"`},
		{request: handoff.ClaimRequest{Link: &match.LinkSpec{Host: "localhost"}},
			inMessage: `no link with host "localhost", only "Confirm your address" to "http://127.0.0.1:3000/***"`,
			inReport:  `no link with host "localhost", only "***" to "http://127.0.0.1:3000/***"`},
		{request: handoff.ClaimRequest{Code: &match.CodeSpec{Length: 4}},
			inMessage: `no code of 4 characters, only "***" (6 characters)`},
		{request: from(match.Spec{Header: "X-Token: other"}),
			inMessage: `header is "abcdefgh", and "X-Token: other" was wanted`, inReport: `header is "***", and "X-Token: ***" was wanted`},
	} {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{Run: "ci"})
		s.send(invoice, inbox.Address)
		tt.request.Inbox = inbox.ID
		tt.request.Redacted = true
		message := s.claim(tt.request).Redacted
		report, err := s.Runs.Report(t.Context(), "ci")
		s.check(err)

		for receipt, want := range map[*handoff.Receipt]string{message: tt.inMessage, &report.Receipts[0]: cmp.Or(tt.inReport, tt.inMessage)} {
			if !strings.Contains(receipt.Explanation, want) || *receipt.InboxID != inbox.ID {
				t.Errorf("got %s, want %s", receipt.Explanation, want)
			}
			text, err := json.Marshal(receipt)
			if s.check(err); regexp.MustCompile("482913|token=|/confirm|" + inbox.Address).Match(text) {
				t.Errorf("a secret is in %s", text)
			}
		}
	}
}

func TestAFailureMessageHidesLinkTextThatIsPartOfTheLink(t *testing.T) {
	s := newFixture(t)
	inbox := s.inbox(handoff.InboxRequest{})
	s.send(`Content-Type: text/html

<a href="https://example.com/v/firsttoken">/v/firsttoken</a> <a href="https://example.com/v?t=secondtoken">secondtoken</a>`, inbox.Address)
	request := handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID}, Link: &match.LinkSpec{Host: "localhost"}, Redacted: true}
	if got := s.claim(request).Redacted.Explanation; strings.Contains(got, "token") || !strings.Contains(got, "example.com") {
		t.Errorf("got %s", got)
	}
}

func TestAFailureMessageKeepsTheAddressThatTheTestGave(t *testing.T) {
	s := newFixture(t)
	spec := match.Spec{To: "reader@example.com", After: s.Mail.Cursor()}
	s.send(codeMail, "raeder@example.com")
	got := s.claim(handoff.ClaimRequest{Spec: spec, Redacted: true}).Redacted.Explanation
	if !strings.Contains(got, "went to r***@example.com, not reader@example.com") {
		t.Errorf("got %s", got)
	}
}
