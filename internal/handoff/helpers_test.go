package handoff_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/verdict"
)

const (
	reader      = "reader+signup@example.com"
	welcomeMail = "Subject: Welcome\n\nWe are glad that you came."
	codeMail    = "Subject: Confirm your address\nDate: Sat, 02 Jan 2027 15:04:05 +0000\n\n" +
		"Your verification code is 482913.\n\nOr confirm your address here: https://app.example.com/confirm?token=abc"
)

// fixture is the services with the calls that these tests make again and again.
type fixture struct {
	*service.Set
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	return fixture{servicetest.NewWith(t, service.Options{Ports: verdict.Ports{SMTP: "2525"}}), t}
}

// runInBubble runs a subtest on a fake clock, on which synctest.Wait tells that a call is waiting.
func runInBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func (s fixture) send(raw string, to ...string) *message.Summary {
	s.t.Helper()
	return servicetest.Deliver(s.t, s.Set, raw, to...)
}

func (s fixture) delete(m *message.Summary) {
	s.t.Helper()
	_, err := s.Mail.Delete([]string{m.ID}, "a test")
	s.check(err)
}

// begin accepts a recipient, as SMTP does, and returns the function that sends the content and ends the transaction.
func (s fixture) begin(to string) (finish func(raw string) *message.Summary) {
	transaction := s.Faults.Begin("")
	transaction.AddRecipient(to)
	return func(raw string) *message.Summary {
		s.t.Helper()
		defer transaction.End()
		session := message.Session{Accepted: transaction.Accepted()}
		stored, err := s.Mail.Deliver(message.Envelope{To: []string{to}}, session, strings.NewReader(raw))
		s.check(err)
		return stored
	}
}

// expect looks once unless the request says otherwise.
func (s fixture) expect(request handoff.ExpectRequest) handoff.Expectation {
	s.t.Helper()
	request.WaitMs = cmp.Or(request.WaitMs, ms(0))
	request.SettleMs = cmp.Or(request.SettleMs, ms(0))
	outcome, err := s.Claims.Expect(s.t.Context(), request)
	s.check(err)
	return outcome
}

func (s fixture) inbox(request handoff.InboxRequest) handoff.Inbox {
	s.t.Helper()
	inbox, err := s.Inboxes.Create(s.t.Context(), request)
	s.check(err)
	return inbox
}

// claim looks once unless the request says otherwise.
func (s fixture) claim(request handoff.ClaimRequest) *handoff.Receipt {
	s.t.Helper()
	if request.WaitMs == nil {
		request.WaitMs = ms(0)
	}
	receipt, err := s.Claims.Claim(s.t.Context(), request)
	s.check(err)
	return receipt
}

// waiting starts a claim that may wait a minute, and returns once it has looked and is waiting. It needs a bubble.
func (s fixture) waiting(request handoff.ClaimRequest) <-chan outcome {
	request.WaitMs = ms(60_000)
	done := make(chan outcome, 1)
	go func() {
		receipt, err := s.Claims.Claim(s.t.Context(), request)
		done <- outcome{receipt, err}
	}()
	synctest.Wait()
	return done
}

type outcome struct {
	*handoff.Receipt
	err error
}

func (s fixture) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// wantMail also fails a claim that found its mail only at its last look, since nothing woke it.
func (s fixture) wantMail(got *handoff.Receipt, want *message.Summary) {
	s.t.Helper()
	if got == nil || got.Verdict != verdict.Claimed || *got.MessageID != want.ID || got.ElapsedMs >= 60_000 {
		s.t.Fatalf("got %+v, want mail %s", got, want.ID)
	}
}

func (s fixture) wantProblem(err error, name string) {
	s.t.Helper()
	if got, ok := errors.AsType[*problem.Error](err); !ok || got.Name != name {
		s.t.Fatalf("got %v, want %s", err, name)
	}
}

func from(spec match.Spec) handoff.ClaimRequest { return handoff.ClaimRequest{Spec: spec} }

func ms(n int64) *int64 { return &n }
