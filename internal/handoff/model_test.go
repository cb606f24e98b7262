package handoff_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// modelCopy is one inbox's copy of a mail.
type modelCopy struct{ id, subject, claim string }

// modelInbox knows nothing of any other inbox, so agreeing with it shows that their traffic changes no verdict.
type modelInbox struct {
	handoff.Inbox
	copies []*modelCopy
}

func (m *modelInbox) predict(subject string) (verdict.Verdict, *modelCopy) {
	predicted := verdict.NoDelivery
	for _, c := range m.copies {
		switch {
		case c.subject == subject && c.claim == "":
			return verdict.Claimed, c
		case c.subject == subject:
			predicted = verdict.AlreadyClaimed
		case c.claim == "" && predicted == verdict.NoDelivery:
			predicted = verdict.FilterMismatch
		}
	}
	return predicted, nil
}

func TestRandomHandoffsAgreeWithAModel(t *testing.T) {
	for seed := range uint64(8) {
		runInBubble(t, fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			path := filepath.Join(t.TempDir(), "mail.db")
			services, stop := servicetest.Open(t, path, service.Options{}, store.Retention{})
			s := fixture{services, t}
			var inboxes []*modelInbox
			for _, address := range []string{"", "reader@example.com", "reader@example.org", "reader+tag@example.com"} {
				inboxes = append(inboxes, &modelInbox{Inbox: s.inbox(handoff.InboxRequest{Address: address})})
			}
			for range 150 {
				m, other := inboxes[random.IntN(len(inboxes))], inboxes[random.IntN(len(inboxes))]
				subject := []string{"Confirm", "Welcome", "Invoice"}[random.IntN(3)]
				request := from(match.Spec{Inbox: m.ID, Subject: subject})
				switch step := random.IntN(20); {
				case step < 5:
					s.modelSend(subject, m, other)
				case step < 12:
					s.modelClaim(m, request, 1+random.IntN(3))
				case step < 15 && len(m.copies) > 0:
					if c := m.copies[random.IntN(len(m.copies))]; c.claim != "" {
						s.check(s.Claims.Unclaim(c.claim))
						c.claim = ""
					}
				case step < 17:
					gone, hangUp := context.WithCancel(t.Context())
					hangUp()
					if receipt, err := s.Claims.Claim(gone, request); err == nil {
						t.Fatalf("a caller that had hung up got %+v", receipt)
					}
				case step < 19:
					if predicted, _ := m.predict(subject); predicted != verdict.Claimed {
						done := s.waiting(request)
						s.modelSend(subject, m, other)
						s.modelTake(m, subject, (<-done).Receipt)
					}
				default:
					stop()
					s.Set, stop = servicetest.Open(t, path, service.Options{}, store.Retention{})
				}
			}
		})
	}
}

func (s fixture) modelSend(subject string, a, b *modelInbox) {
	mail := s.send("Subject: "+subject+"\n\nHello", a.Address, b.Address)
	for _, m := range slices.Compact([]*modelInbox{a, b}) {
		m.copies = append(m.copies, &modelCopy{id: mail.ID, subject: subject})
	}
}

// modelClaim races some claimers. In the order of the mail that they got, their receipts are those of claims made in turn.
func (s fixture) modelClaim(m *modelInbox, request handoff.ClaimRequest, claimers int) {
	receipts := make([]*handoff.Receipt, claimers)
	var race sync.WaitGroup
	for i := range receipts {
		race.Go(func() { receipts[i] = s.claim(request) })
	}
	race.Wait()
	index := func(r *handoff.Receipt) uint {
		return uint(slices.IndexFunc(m.copies, func(c *modelCopy) bool { return r.MessageID != nil && c.id == *r.MessageID }))
	}
	slices.SortFunc(receipts, func(a, b *handoff.Receipt) int { return cmp.Compare(index(a), index(b)) })
	for _, receipt := range receipts {
		s.modelTake(m, request.Subject, receipt)
	}
}

func (s fixture) modelTake(m *modelInbox, subject string, got *handoff.Receipt) {
	predicted, c := m.predict(subject)
	if got.Verdict != predicted || c != nil && *got.MessageID != c.id {
		s.t.Fatalf("got %s (%s), want %s of %+v", got.Verdict, got.Explanation, predicted, c)
	}
	if c != nil {
		c.claim = *got.ClaimID
	}
}
