package inbox_test

import (
	"errors"
	"testing"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/inbox/inboxtest"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
)

const (
	reader      = "reader+signup@example.com"
	welcomeMail = "Subject: Welcome\n\nWe are glad that you came."
	codeMail    = "Subject: Confirm your address\nDate: Sat, 02 Jan 2027 15:04:05 +0000\n\n" +
		"Your verification code is 482913.\n\nOr confirm your address here: https://app.example.com/confirm?token=abc"
)

// scene is a service with the calls that these tests make again and again.
type scene struct {
	*inbox.Inbox
	t *testing.T
}

func newScene(t *testing.T) scene { return scene{inboxtest.New(t), t} }

func (s scene) send(mail string, to ...string) *message.Summary {
	s.t.Helper()
	return inboxtest.Deliver(s.t, s.Inbox, mail, to...)
}

func (s scene) mailbox(request inbox.MailboxRequest) inbox.Mailbox {
	s.t.Helper()
	box, err := s.NewMailbox(s.t.Context(), request)
	s.check(err)
	return box
}

// claim looks once unless the request says otherwise.
func (s scene) claim(request inbox.ClaimRequest) *inbox.Receipt {
	s.t.Helper()
	if request.WaitMs == nil {
		request.WaitMs = ms(0)
	}
	receipt, err := s.Claim(s.t.Context(), request)
	s.check(err)
	return receipt
}

// waiting starts a claim with a long budget, and returns once it has looked and is waiting.
func (s scene) waiting(request inbox.ClaimRequest) <-chan outcome {
	request.WaitMs = ms(60_000)
	done := make(chan outcome, 1)
	ctx := inboxtest.NoticeWaiting(s.t.Context())
	go func() {
		receipt, err := s.Claim(ctx, request)
		done <- outcome{receipt, err}
		ctx.Done() // in case it never had to wait
	}()
	<-ctx.Waiting
	return done
}

type outcome struct {
	*inbox.Receipt
	err error
}

func (s scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s scene) wantMail(got *inbox.Receipt, want *message.Summary) {
	s.t.Helper()
	if got == nil || got.Verdict != match.VerdictClaimed || *got.MessageID != want.ID {
		s.t.Fatalf("got %+v, want mail %s", got, want.ID)
	}
}

func (s scene) wantRefusal(err error, name string) {
	s.t.Helper()
	if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Name != name {
		s.t.Fatalf("got %v, want %s", err, name)
	}
}

func from(spec match.Spec) inbox.ClaimRequest { return inbox.ClaimRequest{Spec: spec} }

func ms(n int64) *int64 { return &n }
