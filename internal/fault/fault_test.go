package fault_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/window"
)

const reader = "reader@example.com"

func add(t *testing.T, services *service.Set, request fault.Request) fault.Rule {
	t.Helper()
	rule, err := services.Faults.Add(request)
	if err != nil {
		t.Fatal(err)
	}
	return rule
}

func replyTo(services *service.Set, user, address string) int {
	transaction := services.Faults.Begin(user)
	defer transaction.End()
	return transaction.RecipientFault(address).Reply
}

func TestARuleAppliesOnlyToItsOwnMail(t *testing.T) {
	services := servicetest.New(t)
	add(t, services, fault.Request{To: "*@example.org", Reply: 550})
	add(t, services, fault.Request{Run: "ci", Reply: 451})
	for _, tt := range []struct {
		user, to string
		want     int
	}{
		{"", reader, 0}, {"", "A@EXAMPLE.org", 550}, {"run-CI", reader, 451}, {"", "a+run-ci@example.com", 451}, {"run-other", reader, 0},
	} {
		if got := replyTo(services, tt.user, tt.to); got != tt.want {
			t.Errorf("%+v: reply %d", tt, got)
		}
	}
	transaction := services.Faults.Begin("")
	if got := transaction.ContentFault(message.ReadHead([]byte("X-Run-Id: ci\r\n\r\n"))); got.Reply != 451 {
		t.Errorf("a run in the header: %+v", got)
	}
}

func TestTimesCountsTransactionsNotRecipients(t *testing.T) {
	services := servicetest.New(t)
	add(t, services, fault.Request{To: "*@example.com", Reply: 451, Times: new(1)})
	transaction := services.Faults.Begin("")
	first, second := transaction.RecipientFault(reader), transaction.RecipientFault("buyer@example.com")
	if retry := replyTo(services, "", reader); first.Reply != 451 || second.Reply != 451 || retry != 0 {
		t.Errorf("replies %d, %d and %d", first.Reply, second.Reply, retry)
	}
}

func TestARuleEndsWithItsTimeOrItsLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		services := servicetest.New(t)
		_, err := services.Inboxes.Create(t.Context(), handoff.InboxRequest{Address: reader, TTLMs: new(int64(2000))})
		if err != nil {
			t.Fatal(err)
		}
		add(t, services, fault.Request{Inbox: reader, Drop: true})
		add(t, services, fault.Request{Run: "ci", Drop: true, TTLMs: new(int64(1000))})
		for want := 2; want >= 0; want-- {
			if got := len(services.Faults.Rules()); got != want {
				t.Errorf("%d rules, want %d", got, want)
			}
			time.Sleep(time.Second)
		}
	})
}

func TestFindOpenPrefersADelayedTransaction(t *testing.T) {
	services := servicetest.New(t)
	older, delayed := services.Faults.Begin(""), services.Faults.Begin("")
	older.AddRecipient(reader)
	delayed.AddRecipient(reader)
	rule := add(t, services, fault.Request{To: reader, DelayMs: 60_000})
	delayed.RecipientFault(reader)
	if got := services.Faults.FindOpen(window.Window{Terms: []match.Term{match.To(reader)}}); got == nil || got.DelayedBy != rule.ID {
		t.Errorf("got %+v", got)
	}
	delayed.End()
	older.RemoveRecipient(reader)
	if got := services.Faults.FindOpen(window.Window{Terms: []match.Term{match.To(reader)}}); got != nil {
		t.Errorf("after the end, got %+v", got)
	}
}

func TestARuleThatIsUnclearIsRefused(t *testing.T) {
	services := servicetest.New(t)
	for _, request := range []fault.Request{{Reply: 451}, {To: reader, Run: "ci", Reply: 451}, {To: reader}, {To: reader, Reply: 451, Drop: true}} {
		if _, err := services.Faults.Add(request); err == nil || problem.From(err).Name != "bad_fault" {
			t.Errorf("%+v: %v", request, err)
		}
	}
}
