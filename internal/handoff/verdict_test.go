package handoff_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/verdict"
)

func (s fixture) refuse(to string, code int, reason string) {
	s.check(s.Mail.RecordAttempt(message.Attempt{Envelope: message.Envelope{From: "app@example.com", To: []string{to}}, Code: code, Reason: reason}))
}

func TestVerdicts(t *testing.T) {
	confirm := handoff.ClaimRequest{Spec: match.Spec{Inbox: reader, Subject: "Confirm"}}
	with := func(change func(*handoff.ClaimRequest)) handoff.ClaimRequest {
		request := confirm
		change(&request)
		return request
	}
	tests := []struct {
		name      string
		happens   func(s fixture)
		request   handoff.ClaimRequest
		verdict   verdict.Verdict
		retryable bool
		says      string
		observed  int
	}{
		{"nobody connects", func(fixture) {}, confirm, verdict.NoDelivery, true, "SMTP host and port. catcher takes SMTP on port 2525.", 0},
		{"a sender only connects", func(s fixture) { s.Faults.SenderConnected() }, confirm, verdict.NoDelivery, true, "connected but delivered nothing", 0},
		{"a sender fails at TLS", func(s fixture) {
			s.check(s.Mail.RecordAttempt(message.Attempt{Reason: "unknown certificate"}))
		}, confirm, verdict.NoDelivery, true, `"unknown certificate"`, 0},
		{"mail for others", func(s fixture) { s.send(codeMail, "buyer@example.com") }, confirm, verdict.NoDelivery, true, "1 mail came for others", 0},
		{"open transaction", func(s fixture) {
			s.send(welcomeMail, reader)
			s.Faults.Begin("").AddRecipient(strings.ToUpper(reader))
		}, confirm, verdict.DeliveryInProgress, true, "still open", 1},
		{"open transaction of a run", func(s fixture) { s.Faults.Begin("").AddRecipient(reader) },
			from(match.Spec{Run: "ci"}), verdict.DeliveryInProgress, true, "run ci", 0},
		{"other code", func(s fixture) { s.send(codeMail, reader) }, with(func(r *handoff.ClaimRequest) { r.Code = &match.CodeSpec{Length: 8} }),
			verdict.ExtractionFailed, false, `no code of 8 characters, only "482913"`, 1},
		{"other link", func(s fixture) { s.send(codeMail, reader) }, with(func(r *handoff.ClaimRequest) { r.Link = &match.LinkSpec{Host: "example.com"} }),
			verdict.ExtractionFailed, false, "https://app.example.com/confirm", 1},
		{"refused for good", func(s fixture) { s.refuse(reader, 552, "552 too large") }, confirm, verdict.SMTPRejected, false, `"552 too large"`, 0},
		{"refused for now", func(s fixture) { s.refuse(reader, 451, "451 later") }, confirm, verdict.SMTPRejected, true, `"451 later"`, 0},
		{"broke off", func(s fixture) { s.refuse(reader, 0, "hung up") }, from(match.Spec{Run: "ci"}), verdict.SMTPRejected, true, "broke off", 0},
		{"refused before the trigger", func(s fixture) {
			s.refuse(reader, 550, "550 no")
			_, _ = s.Inboxes.Trigger(reader)
		}, confirm, verdict.NoDelivery, true, "No mail came", 0},
		{"taken", func(s fixture) {
			s.send(codeMail, reader)
			s.claim(with(func(r *handoff.ClaimRequest) { r.Test = "first test" }))
		}, confirm, verdict.AlreadyClaimed, false, `of test "first test"`, 1},
		{"too few, beside another mail", func(s fixture) {
			s.send(codeMail, reader)
			s.send(welcomeMail, reader)
		}, with(func(r *handoff.ClaimRequest) { r.MinCount = 2 }), verdict.FilterMismatch, false, "only 1 of the 2 that minCount", 2},
		{"taken by this test", func(s fixture) {
			s.send(codeMail, reader)
			s.claim(confirm)
		}, confirm, verdict.AlreadyClaimed, false, "this test took it already", 1},
		{"refused, and then delivered and claimed", func(s fixture) {
			s.refuse(reader, 451, "451 later")
			s.send(welcomeMail, reader)
			s.claim(from(match.Spec{Inbox: reader}))
		}, confirm, verdict.NoDelivery, true, "No further mail", 0},
		{"refused for good, and then another delivered", func(s fixture) {
			s.refuse(reader, 550, "550 no")
			s.send(welcomeMail, reader)
		}, confirm, verdict.SMTPRejected, false, "550 no", 1},
		{"refused, after a mail with no code was claimed", func(s fixture) {
			s.send(welcomeMail, reader)
			s.claim(from(match.Spec{Inbox: reader}))
			s.refuse(reader, 550, "550 no")
		}, handoff.ClaimRequest{Spec: match.Spec{Inbox: reader}, Code: &match.CodeSpec{}}, verdict.SMTPRejected, false, "550 no", 0},
		{"another mail deleted", func(s fixture) { s.delete(s.send(welcomeMail, reader)) }, confirm, verdict.NoDelivery, true, "", 0},
		{"another mail claimed and deleted", func(s fixture) {
			welcome := s.send(welcomeMail, reader)
			s.claim(from(match.Spec{Inbox: reader}))
			s.delete(welcome)
		}, from(match.Spec{Inbox: reader, About: "password reset"}), verdict.NoDelivery, true, "", 0},
		{"deleted, and its body was asked about", func(s fixture) { s.delete(s.send(codeMail, reader)) },
			from(match.Spec{Inbox: reader, BodyIncludes: "code"}), verdict.Deleted, false, "cannot tell whether", 1},
		{"a sender hangs up while others' mail flows", func(s fixture) {
			s.check(s.Mail.RecordAttempt(message.Attempt{Reason: "the sender hung up after EHLO"}))
			s.send(codeMail, "buyer@example.com")
		}, confirm, verdict.NoDelivery, true, "hung up after EHLO", 0},
		{"just before the lease", func(s fixture) {
			s.send(codeMail, "admin@example.com")
			s.inbox(handoff.InboxRequest{Address: "admin@example.com"})
		}, from(match.Spec{Inbox: "admin@example.com"}), verdict.Stale, false, "lease the address before the action", 1},
		{"deleted", func(s fixture) { _, _ = s.Mail.Delete([]string{s.send(codeMail, reader).ID}, "DELETE /somewhere") },
			confirm, verdict.Deleted, false, "DELETE /somewhere", 1},
		{"other subject", func(s fixture) { s.send(welcomeMail, reader) }, confirm, verdict.FilterMismatch, false,
			`1 mail came for this inbox, but its subject "Welcome" does not include "Confirm".`, 1},
		{"other subject in a run", func(s fixture) { s.send(welcomeMail, "buyer+run-ci@example.com") },
			from(match.Spec{Run: "ci", From: "billing@"}), verdict.FilterMismatch, false, `"app@example.com" does not include "billing@"`, 1},
		{"other subject, already claimed", func(s fixture) {
			s.send(welcomeMail, reader)
			s.claim(from(match.Spec{Inbox: reader}))
		}, confirm, verdict.NoDelivery, true, "already claimed and does not fit", 0},
		{"tag dropped", func(s fixture) { s.send(codeMail, "reader@example.com") }, confirm, verdict.WrongRecipient, false, "went to reader@example.com", 1},
		{"in a header only", func(s fixture) { s.send("To: "+reader+"\n"+codeMail, "staging@example.com") },
			confirm, verdict.WrongRecipient, false, "only in a header", 1},
		{"look-alike that does not fit", func(s fixture) { s.send(welcomeMail, "reader@example.com") }, confirm, verdict.NoDelivery, true, "", 0},
		{"look-alike that is an inbox", func(s fixture) {
			s.send(codeMail, s.inbox(handoff.InboxRequest{Address: "reader@example.com"}).Address)
		}, confirm, verdict.NoDelivery, true, "", 0},
		{"before the trigger", func(s fixture) {
			s.send(codeMail, reader)
			_, _ = s.Inboxes.Trigger(reader)
		}, confirm, verdict.Stale, false, "ms before the boundary", 1},
		{"before since", func(s fixture) { s.send(codeMail, reader) },
			from(match.Spec{To: reader, Since: time.Now().Add(50 * time.Second).Format(time.RFC3339)}), verdict.Stale, false, "before the boundary", 1},
		{"long before since", func(s fixture) { s.send(codeMail, reader) },
			from(match.Spec{To: reader, Since: time.Now().Add(time.Hour).Format(time.RFC3339)}), verdict.NoDelivery, true, "", 0},
		{"for the lease before", func(s fixture) {
			s.send(codeMail, reader)
			s.check(s.Inboxes.End(reader))
			s.inbox(handoff.InboxRequest{Address: reader})
		}, confirm, verdict.NoDelivery, true, "", 0},
		{"no resend", func(s fixture) { s.send(codeMail, reader) }, with(func(r *handoff.ClaimRequest) { r.MinCount = 2 }),
			verdict.NoDelivery, true, "Only 1 of the 2", 1},
		{"ten near misses at most", func(s fixture) {
			for range 12 {
				s.send(welcomeMail, reader)
			}
		}, confirm, verdict.FilterMismatch, false, "12 mails came", 10},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			s := newFixture(t)
			s.inbox(handoff.InboxRequest{Address: reader, Run: "ci", QuietMs: ms(0)})
			tt.happens(s)
			got := s.claim(tt.request)
			if got.Verdict != tt.verdict || got.Retryable != tt.retryable || !strings.Contains(got.Explanation, tt.says) || len(got.Observed) != tt.observed {
				t.Errorf("got %s, retryable %v, %d observed: %s", got.Verdict, got.Retryable, len(got.Observed), got.Explanation)
			}
		})
	}
}

func TestStaleByCursor(t *testing.T) {
	s := newFixture(t)
	mail := s.send(codeMail, reader)
	got := s.claim(handoff.ClaimRequest{Spec: match.Spec{To: reader, After: s.Mail.Cursor()}, Preview: true})
	if got.Verdict != verdict.Stale || got.Observed[0].MessageID != mail.ID || got.Observed[0].CodesFound[0] != "482913" ||
		!strings.HasPrefix(got.Observed[0].Preview, "Your verification code") {
		t.Errorf("got %+v", got)
	}
}

func TestAFloodForAnotherInboxChangesNoVerdict(t *testing.T) {
	s := newFixture(t)
	s.inbox(handoff.InboxRequest{Address: reader})
	other := s.inbox(handoff.InboxRequest{})
	s.send(codeMail, "reader@example.com")
	for range 600 {
		s.send(codeMail, other.Address)
	}
	s.refuse(other.Address, 550, "550 no")
	if got := s.claim(from(match.Spec{Inbox: reader})); got.Verdict != verdict.WrongRecipient || got.InWindow != 601 {
		t.Errorf("got %s with %d in the window", got.Verdict, got.InWindow)
	}
}

func TestOthersWhoTakeTheSameCursorDoNotMoveAWaitingClaimsBoundary(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		s.inbox(handoff.InboxRequest{Address: reader})
		s.send(codeMail, reader)
		time.Sleep(40 * time.Millisecond)
		_, err := s.Inboxes.Trigger(reader)
		s.check(err)
		waiting := []<-chan outcome{s.waiting(from(match.Spec{Inbox: reader})), s.waiting(from(match.Spec{To: reader, After: s.Mail.Cursor()}))}
		time.Sleep(30 * time.Second)
		s.Mail.Cursor()
		for _, done := range waiting {
			if got := <-done; got.err != nil || !strings.Contains(got.Explanation, "came 40 ms before") {
				t.Errorf("got %+v, %v", got.Receipt, got.err)
			}
		}
	})
}
