package handoff_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

func TestExpectations(t *testing.T) {
	const long = 60_000
	tests := []struct {
		name                 string
		before, during, want int
		wait, settle         int64
		verdict              verdict.Verdict
	}{
		{name: "none came", wait: 5, verdict: "met"},
		{name: "one came unasked", during: 1, wait: long, verdict: "too_many"},
		{name: "exactly one", during: 1, want: 1, wait: long, settle: 5, verdict: "met"},
		{name: "a double send", before: 1, during: 1, want: 1, wait: 0, settle: long, verdict: "too_many"},
		{name: "one short", before: 1, want: 2, wait: 5, settle: long, verdict: "too_few"},
	}
	for _, tt := range tests {
		runInBubble(t, tt.name, func(t *testing.T) {
			s := newFixture(t)
			spec := match.Spec{To: reader, Subject: "Confirm", After: s.Mail.Cursor()}
			s.send(welcomeMail, reader)
			for range tt.before {
				s.send(codeMail, reader)
			}
			done := make(chan handoff.Expectation)
			go func() {
				got, _ := s.Claims.Expect(t.Context(), handoff.ExpectRequest{Spec: spec, Count: tt.want, WaitMs: &tt.wait, SettleMs: &tt.settle})
				done <- got
			}()
			for range tt.during {
				synctest.Wait()
				s.send(codeMail, reader)
			}
			if got := <-done; got.Verdict != tt.verdict || got.Count != tt.before+tt.during || len(got.MessageIDs) != got.Count {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestClaimedAndDeletedMailCounts(t *testing.T) {
	s := newFixture(t)
	spec := match.Spec{To: reader, Subject: "Confirm", After: s.Mail.Cursor()}
	s.send(codeMail, reader)
	s.claim(from(spec))
	_, err := s.Mail.Delete([]string{s.send(codeMail, reader).ID, s.send(welcomeMail, reader).ID, s.send(codeMail, "other@example.com").ID}, "a test")
	s.check(err)
	if got, err := s.Claims.Expect(t.Context(), handoff.ExpectRequest{Spec: spec, Count: 2, WaitMs: ms(0), SettleMs: ms(0)}); err != nil || !got.Met() {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = s.Claims.Expect(t.Context(), handoff.ExpectRequest{Spec: spec})
	s.wantProblem(err, "no_wait")
}

func TestAnExpectationIsNotMetOnAGuess(t *testing.T) {
	reset := match.Spec{Inbox: reader, BodyIncludes: "reset"}
	anyMail := match.Spec{Inbox: reader}
	for _, tt := range []struct {
		name    string
		happens func(s fixture)
		spec    match.Spec
		count   int
		verdict verdict.Verdict
		says    string
	}{
		{"a deleted mail may have matched", func(s fixture) { s.delete(s.send(welcomeMail, reader)) }, reset, 1,
			verdict.Deleted, `cannot tell whether "Welcome"`},
		{"a deleted mail may have been one too many", func(s fixture) { s.delete(s.send(welcomeMail, reader)) }, reset, 0,
			verdict.Deleted, "cannot tell"},
		{"too few even with the deleted mail", func(s fixture) { s.delete(s.send(welcomeMail, reader)) }, reset, 2,
			verdict.TooFew, "0 came"},
		{"the app was refused", func(s fixture) { s.refuse(reader, 550, "550 no") }, anyMail, 0, verdict.SMTPRejected, `"550 no"`},
		{"the app has not tried again", func(s fixture) { s.refuse(reader, 451, "451 later") }, anyMail, 0, verdict.SMTPRejected, "451"},
		{"another mail was refused and sent again", func(s fixture) {
			s.refuse(reader, 451, "451 later")
			s.send(welcomeMail, reader)
		}, reset, 0, verdict.Met, ""},
		{"another inbox was refused", func(s fixture) { s.refuse("buyer@example.com", 550, "550 no") }, anyMail, 0, verdict.Met, ""},
		{"a delivery is still open", func(s fixture) { s.begin(reader) }, anyMail, 0, verdict.DeliveryInProgress, "still open"},
		{"a delivery ends just after the wait", func(s fixture) {
			finish := s.begin(reader)
			time.AfterFunc(100*time.Millisecond, func() { finish(welcomeMail) })
		}, reset, 0, verdict.Met, ""},
		{"the subject is named without its code", func(s fixture) { s.send("Subject: Use 482913 now\n\nYour code is 482913.", reader) },
			anyMail, 0, verdict.TooMany, `1 came: "Use *** now". Check why`},
	} {
		runInBubble(t, tt.name, func(t *testing.T) {
			s := newFixture(t)
			s.inbox(handoff.InboxRequest{Address: reader, Run: "ci"})
			tt.happens(s)
			got := s.expect(handoff.ExpectRequest{Spec: tt.spec, Count: tt.count, Test: "the test"})
			if got.Verdict != tt.verdict || !strings.Contains(got.Explanation, tt.says) {
				t.Errorf("got %s: %s", got.Verdict, got.Explanation)
			}
			report, err := s.Runs.Report(t.Context(), "ci")
			s.check(err)
			if all := report.Expectations; len(all) != 1 || all[0].Verdict != tt.verdict || *all[0].Test != "the test" {
				t.Errorf("the report has %+v", all)
			}
		})
	}
}

func TestAnExpectationIsNotMetWhereDeletedMailIsForgotten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mail.db")
	services, _ := servicetest.Open(t, path, service.Options{}, store.Retention{MaxMessages: 1, MaxBytes: 1 << 20})
	s := fixture{services, t}
	spec := match.Spec{To: reader, After: s.Mail.Cursor()}
	s.send(codeMail, reader)
	for range 1000 {
		s.send(welcomeMail, "buyer@example.com")
	}
	if got := s.expect(handoff.ExpectRequest{Spec: spec}); got.Verdict != verdict.Deleted {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyMailForgottenAfterTheBoundaryLeavesDoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "mail.db")
		services, _ := servicetest.Open(t, path, service.Options{}, store.Retention{MaxMessages: 1, MaxBytes: 1 << 20})
		s := fixture{services, t}
		early := time.Now().Format(time.RFC3339)
		s.inbox(handoff.InboxRequest{Address: reader, Run: "early"})
		s.send(codeMail, reader)
		s.send("X-Run-Id: pruned\n"+codeMail, "buyer@example.com")
		time.Sleep(time.Second)
		for range 150 {
			s.send(welcomeMail, "buyer@example.com")
		}
		time.Sleep(time.Second)
		late := time.Now().Format(time.RFC3339)
		s.send("X-Run-Id: late\n"+codeMail, reader)

		for spec, want := range map[match.Spec]verdict.Verdict{
			{To: reader, Since: early}: verdict.Deleted,
			{Run: "early"}:             verdict.Deleted,
			{Run: "pruned"}:            verdict.Deleted,
			{To: reader, Since: late}:  verdict.Met,
			{Run: "late"}:              verdict.Met,
		} {
			if got := s.expect(handoff.ExpectRequest{Spec: spec, Count: 1}); got.Verdict != want {
				t.Errorf("%+v gives %s: %s", spec, got.Verdict, got.Explanation)
			}
		}
	})
}

func TestAFilterForAnyoneSeesAnyOpenDelivery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFixture(t)
		spec := match.Spec{Subject: "Confirm", After: s.Mail.Cursor()}
		s.begin(reader)
		if got := s.expect(handoff.ExpectRequest{Spec: spec}); got.Verdict != verdict.DeliveryInProgress {
			t.Errorf("the expectation gives %+v", got)
		}
		if got := s.claim(from(spec)); got.Verdict != verdict.NoDelivery {
			t.Errorf("a claim blames a delivery that may be anyone's: %s", got.Explanation)
		}
	})
}
