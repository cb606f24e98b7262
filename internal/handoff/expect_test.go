package handoff_test

import (
	"testing"
	"testing/synctest"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
)

func TestExpectations(t *testing.T) {
	const long = 60_000
	tests := []struct {
		name                 string
		before, during, want int
		wait, settle         int64
		verdict              string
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
