package handoff_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// leaseModel is one test's turn with a shared address. Each mail's subject names the turn that caused it.
type leaseModel struct {
	fixture
	random *rand.Rand
	name   string
	inbox  handoff.Inbox
}

// Tests take turns with one address. Some abandon their lease, their mail is queued or sent slowly, and some is deleted.
// None may ever get, count or be told about another's mail.
func TestRandomTurnsWithOneAddressNeverCross(t *testing.T) {
	for seed := range uint64(6) {
		runInBubble(t, fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			path := filepath.Join(t.TempDir(), "mail.db")
			services, stop := servicetest.Open(t, path, service.Options{}, store.Retention{})
			var senders sync.WaitGroup
			for turn := range 40 {
				if random.IntN(10) == 0 {
					senders.Wait()
					stop()
					services, stop = servicetest.Open(t, path, service.Options{}, store.Retention{})
				}
				m := &leaseModel{fixture: fixture{services, t}, random: random, name: fmt.Sprint("turn ", turn)}
				m.inbox = m.fixture.inbox(handoff.InboxRequest{Address: reader, TTLMs: ms(2000), WaitMs: 60_000})
				m.play(&senders)
			}
			senders.Wait()
		})
	}
}

func (m *leaseModel) play(senders *sync.WaitGroup) {
	arrived := m.act(senders)
	switch m.random.IntN(6) {
	case 0: // it fails before its claim, and its fixture releases the lease
	case 1:
		return // it crashes, and its lease expires
	case 2:
		m.wantExpectation(handoff.ExpectRequest{Count: 1, WaitMs: ms(60_000), SettleMs: ms(1000)}, verdict.Met)
	case 3:
		m.wantExpectation(handoff.ExpectRequest{WaitMs: ms(60_000)}, verdict.TooMany)
		m.delete(<-arrived)
		m.wantExpectation(handoff.ExpectRequest{Count: 1, Spec: match.Spec{BodyIncludes: "Hello"}}, verdict.Deleted)
		m.wantClaim(0, verdict.Deleted)
	default:
		m.wantClaim(60_000, verdict.Claimed)
		m.wantClaim(1000, verdict.AlreadyClaimed)
	}
	m.check(m.Inboxes.End(m.inbox.ID))
}

// act makes the app send: through a queue that is quicker than the quiet time, or on a connection that is far slower.
func (m *leaseModel) act(senders *sync.WaitGroup) <-chan *message.Summary {
	raw := "Subject: " + m.name + "\n\nHello"
	arrived := make(chan *message.Summary, 1)
	delay := time.Duration(m.random.IntN(4500)) * time.Millisecond
	finish := func(raw string) *message.Summary { return m.begin(reader)(raw) }
	if m.random.IntN(3) == 0 {
		delay = 6*time.Second + 4*delay
		finish = m.begin(reader)
	}
	senders.Go(func() {
		time.Sleep(delay)
		arrived <- finish(raw)
	})
	return arrived
}

func (m *leaseModel) wantClaim(waitMs int64, want verdict.Verdict) {
	got := m.claim(handoff.ClaimRequest{Spec: match.Spec{Inbox: m.inbox.ID}, WaitMs: &waitMs})
	subjects := []string{optional.OrZero(got.Subject)}
	for _, seen := range got.Observed {
		subjects = append(subjects, seen.Subject)
	}
	if got.Verdict != want || strings.Join(subjects, "") != m.name {
		m.t.Fatalf("%s got %s of %q, want %s", m.name, got.Verdict, subjects, want)
	}
}

func (m *leaseModel) wantExpectation(request handoff.ExpectRequest, want verdict.Verdict) {
	request.Inbox = m.inbox.ID
	got := m.expect(request)
	if got.Verdict != want || want != verdict.Met && !strings.Contains(got.Explanation, `"`+m.name+`"`) {
		m.t.Fatalf("%s got %s, want %s: %s", m.name, got.Verdict, want, got.Explanation)
	}
}
