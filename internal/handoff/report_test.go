package handoff_test

import (
	"encoding/json"
	"errors"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

func TestReport(t *testing.T) {
	s := newFixture(t)
	const revealing = "Subject: 482 913 is the code for " + reader + ", see https://app.example.com/c/tokenabc\n\n" +
		"Secret words. Your code is 482 913.\nSign in now: https://app.example.com/c/tokenabc"
	s.inbox(handoff.InboxRequest{Address: reader, Run: "ci"})
	spec := match.Spec{Inbox: reader, BodyIncludes: "secret words"}
	s.claim(from(spec))
	late, double := s.send(revealing, reader), s.send(revealing, reader)
	s.claim(handoff.ClaimRequest{Spec: spec, Code: &match.CodeSpec{Length: 4}, Preview: true})
	s.claim(handoff.ClaimRequest{Spec: spec, Link: &match.LinkSpec{Text: "unsubscribe"}})
	s.claim(from(match.Spec{Run: "ci", To: reader, Subject: "nothing"}))
	s.wantMail(s.claim(from(spec)), late)

	report, err := s.Runs.Report(t.Context(), "CI")
	s.check(err)
	var verdicts []verdict.Verdict
	for _, receipt := range report.Receipts {
		verdicts = append(verdicts, receipt.Verdict)
	}
	if !slices.Equal(verdicts, []verdict.Verdict{verdict.NoDelivery, verdict.ExtractionFailed, verdict.ExtractionFailed, verdict.FilterMismatch, verdict.Claimed}) ||
		!slices.Equal(report.Unclaimed, []string{double.ID}) || !reflect.DeepEqual(report.Duplicates, [][]string{{late.ID, double.ID}}) ||
		len(report.Late) != 1 || report.Late[0].MessageID != late.ID || report.LatencyMs.Max == nil {
		t.Errorf("got %v in %+v", verdicts, report)
	}
	text, err := json.Marshal(report)
	s.check(err)
	for _, secret := range []string{"482913", "482 913", "tokenabc", "reader", "secret", "sign in now"} {
		if strings.Contains(strings.ToLower(string(text)), secret) {
			t.Errorf("the report has %q: %s", secret, text)
		}
	}
}

func TestOnlyStartingARunGivesItACursor(t *testing.T) {
	s := newFixture(t)
	early := s.send("X-Run-Id: mentioned\n"+codeMail, reader)
	if run, created, err := s.Runs.Start("mentioned"); err != nil || created || run.Cursor != nil {
		t.Errorf("got %+v, %v, %v", run, created, err)
	}
	s.wantMail(s.claim(from(match.Spec{Run: "mentioned"})), early)
	if run, created, err := s.Runs.Start(""); err != nil || !created || *run.Cursor != early.Cursor {
		t.Errorf("got %+v, %v, %v", run, created, err)
	}
}

func TestDeletingARunSparesMailThatAnotherHas(t *testing.T) {
	s := newFixture(t)
	inbox := s.inbox(handoff.InboxRequest{Run: "a"})
	s.send(codeMail, inbox.Address)
	shared := s.send("X-Run-Id: b\n"+codeMail, inbox.Address)
	s.wantMail(s.claim(handoff.ClaimRequest{Spec: match.Spec{Run: "a"}, Pick: "newest"}), shared)

	s.check(s.Runs.Delete(t.Context(), "a", "a test"))
	if left, err := s.Mail.IDs(t.Context(), match.Filter{}); err != nil || !slices.Equal(left, []string{shared.ID}) {
		t.Errorf("left %v, %v", left, err)
	}
	if got := s.claim(from(match.Spec{Run: "b"})); got.Verdict != verdict.AlreadyClaimed {
		t.Errorf("the shared mail is now %s", got.Verdict)
	}
	_, err := s.Runs.Report(t.Context(), "a")
	s.wantProblem(err, "unknown_run")
	_, err = s.Inboxes.Get(inbox.ID)
	s.wantProblem(err, "unknown_inbox")

	s.check(s.Runs.Delete(t.Context(), "b", "a test"))
	if stored, _ := s.Mail.Counts(); stored != 0 {
		t.Errorf("%d mails are left", stored)
	}
}

func TestAReportHidesACodeWhereverItStands(t *testing.T) {
	for _, code := range []string{"QWRTZP", "WXKQ-PLMZ", "XK7 PQ2", "482–913"} {
		s := newFixture(t)
		s.inbox(handoff.InboxRequest{Address: reader, Run: "ci"})
		s.claim(handoff.ClaimRequest{Spec: match.Spec{Inbox: reader, Subject: code}, Test: "case 1234 types " + code})
		mail := s.send("Subject: "+code+" is your verification code\n\nHello. Your verification code is "+code, reader)
		s.claim(handoff.ClaimRequest{Spec: match.Spec{Inbox: reader}, Code: &match.CodeSpec{Pattern: "Hello"}})
		hides := func(what any) string {
			text, err := json.Marshal(what)
			if s.check(err); strings.Contains(string(text), code) {
				t.Errorf("%s is in %s", code, text)
			}
			return string(text)
		}
		report, err := s.Runs.Report(t.Context(), "ci")
		if s.check(err); !strings.Contains(hides(report), "case 1234 types ***") {
			t.Errorf("the test is now named %q", *report.Receipts[0].Test)
		}
		_, err = s.Mail.Delete([]string{mail.ID}, "a test")
		s.check(err)
		hides(s.claim(handoff.ClaimRequest{Spec: match.Spec{Inbox: reader}, Redacted: true}).Redacted)
	}
}

func TestAReportHidesAClaimedMailsOtherCodes(t *testing.T) {
	s := newFixture(t)
	inbox := s.inbox(handoff.InboxRequest{Run: "ci"})
	s.send("Subject: Acme 77123456\n\nYour verification code is 482913.\n\nYour recovery code is 77123456.", inbox.Address)
	s.claim(from(match.Spec{Inbox: inbox.ID}))
	report, err := s.Runs.Report(t.Context(), "ci")
	if s.check(err); *report.Receipts[0].Subject != "Acme ***" {
		t.Errorf("the subject is %q", *report.Receipts[0].Subject)
	}
}

func TestAReportTakesAnOldReceiptWhoseFilterIsNowRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mail.db")
	db, err := store.Open(path, store.Retention{}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	const body = `{"verdict": "no_delivery", "filter": {"run": "ci", "subjectRegex": "(a?b?){1000}"}}`
	err = db.Receipts.AddFailure(store.Receipt{ID: db.NewSerial(), Run: "ci", Body: []byte(body)})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	s, _ := servicetest.Open(t, path, service.Options{}, store.Retention{})
	if report, err := s.Runs.Report(t.Context(), "ci"); err != nil || len(report.Receipts) != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}
