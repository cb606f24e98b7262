package handoff_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/store"
)

// The claim's code is in the HTML, so only a claim that reads on finds the second one.
const mailWithASecondCode = `Subject: Acme 77123456
Content-Type: multipart/alternative; boundary=b

--b

Your verification code is 482913.

Your recovery code is 77123456.
--b
Content-Type: text/html

<p>Your verification code is 482913.</p>
--b--
`

func TestACodeOfTheOtherBodyIsHiddenWhereverAReceiptIsRedacted(t *testing.T) {
	subjects := map[string]func(fixture, handoff.ClaimRequest) *string{
		"the answer": func(s fixture, request handoff.ClaimRequest) *string {
			request.Redacted = true
			return s.claim(request).Redacted.Subject
		},
		"the answer to a repeat": func(s fixture, request handoff.ClaimRequest) *string {
			request.Key = "once"
			s.claim(request)
			request.Redacted = true
			return s.claim(request).Redacted.Subject
		},
		"the run's report": func(s fixture, request handoff.ClaimRequest) *string {
			request.Run = "ci"
			s.claim(request)
			report, err := s.Runs.Report(t.Context(), "ci")
			s.check(err)
			return report.Receipts[0].Subject
		},
	}
	for where, subjectOf := range subjects {
		s := newFixture(t)
		inbox := s.inbox(handoff.InboxRequest{})
		s.send(mailWithASecondCode, inbox.Address)
		if got := *subjectOf(s, from(match.Spec{Inbox: inbox.ID})); got != "Acme ***" {
			t.Errorf("in %s the subject is %q", where, got)
		}
	}
}

func TestACodeOfTheOtherBodyIsHiddenInTheLog(t *testing.T) {
	var log bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&log, nil))
	db, err := store.Open(store.Memory, store.Retention{}, logger)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	services, err := service.New(db, service.Options{}, logger)
	if err != nil {
		t.Fatal(err)
	}
	s := fixture{services, t}
	inbox := s.inbox(handoff.InboxRequest{})
	s.send(mailWithASecondCode, inbox.Address)
	s.claim(handoff.ClaimRequest{Spec: match.Spec{Inbox: inbox.ID}, Test: "types 77123456"})
	if !strings.Contains(log.String(), `test="types ***"`) {
		t.Errorf("the log has %s", log.String())
	}
}
