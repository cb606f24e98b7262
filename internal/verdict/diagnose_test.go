package verdict

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// Each step adds evidence that outranks all before it.
func TestTheFirstVerdictInOrderWins(t *testing.T) {
	m := &message.Summary{ID: "mail", Subject: "Confirm"}
	e := Evidence{Target: Target{Recipient: "reader@example.com"}}
	arrives := func(a Arrival) func() {
		a.Summary = m
		return func() { e.Arrivals = append(e.Arrivals, a) }
	}
	for _, step := range []struct {
		add      func()
		want     Verdict
		observed int
	}{
		{func() {}, NoDelivery, 0},
		{func() { e.Earlier = []*message.Summary{m} }, Stale, 1},
		{func() { e.Misaddressed = []Misaddressed{{Summary: m, Reason: phrase.Sprintf("it went elsewhere")}} }, WrongRecipient, 2},
		{arrives(Arrival{Mismatch: phrase.Sprintf("it has no link")}), FilterMismatch, 3},
		{func() { e.Tombstones = []DeletedMail{{Tombstone: message.Tombstone{Summary: *m}}} }, Deleted, 4},
		{arrives(Arrival{ClaimedBy: "other"}), AlreadyClaimed, 5},
		{func() { e.Attempts = []message.Attempt{{Code: 550}} }, SMTPRejected, 5},
		{arrives(Arrival{NotExtracted: phrase.Sprintf("it has no code")}), ExtractionFailed, 6},
		{func() { e.Open = &OpenTransaction{} }, DeliveryInProgress, 6},
	} {
		step.add()
		if got := Diagnose(e); got.Verdict != step.want || len(got.Observed) != step.observed {
			t.Errorf("got %s with %d observed, want %s with %d", got.Verdict, len(got.Observed), step.want, step.observed)
		}
	}
}

func TestRetentionIsNotBlamedOnTests(t *testing.T) {
	got := Diagnose(Evidence{Tombstones: []DeletedMail{{Tombstone: message.Tombstone{ByRetention: true}}}})
	if !strings.Contains(got.Explanation.String(), "Raise that limit") {
		t.Errorf("got %s", got.Explanation)
	}
}

func TestDuplicatesShareARecipientAndASubject(t *testing.T) {
	mail := func(id, subject string, to ...string) *message.Summary {
		return &message.Summary{ID: id, Subject: subject, Envelope: message.Envelope{To: to}}
	}
	got := Duplicates([]*message.Summary{
		mail("1", "Hi", "a@example.com"), mail("2", "Hi", "b@example.com"), mail("3", "Bye", "a@example.com"), mail("4", "Hi", "A@example.com"),
	})
	if !reflect.DeepEqual(got, [][]string{{"1", "4"}}) {
		t.Errorf("got %v", got)
	}
}

func TestASharedBlindCopyMakesNoDuplicate(t *testing.T) {
	var invoices []*message.Summary
	for _, to := range []string{"a@example.com", "b@example.com"} {
		envelope := message.Envelope{To: []string{to, "archive@example.com"}}
		invoices = append(invoices, &message.Summary{ID: to, Subject: "Invoice", To: []message.Address{{Address: to}}, Envelope: envelope})
	}
	if got := Duplicates(invoices); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestAFullDiskIsNamedOnlyAfterTheBoundary(t *testing.T) {
	now := time.Now()
	e := Evidence{Now: now, Boundary: now.Add(-time.Minute), LastFull: now.Add(-time.Second)}
	if got := Diagnose(e); got.Verdict != SMTPRejected || !strings.Contains(got.Explanation.String(), "disk is full") {
		t.Errorf("got %s: %s", got.Verdict, got.Explanation)
	}
	e.LastFull = now.Add(-time.Hour)
	if got := Diagnose(e); got.Verdict != NoDelivery {
		t.Errorf("a disk that was full earlier gives %s", got.Verdict)
	}
}

func TestAnExpectationIsNotMetWhileTheDiskRefusesMail(t *testing.T) {
	if got, why := Judge(Count{DiskWasFull: true}); got != SMTPRejected || !strings.Contains(why.String(), "disk is full") {
		t.Errorf("got %s: %s", got, why)
	}
}
