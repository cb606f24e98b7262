package store

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

func TestAClaimTakesAllItsCopiesOrNone(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	m := add(t, s, "\r\n", "a@example.com", "b@example.com")
	claim := func(key string, recipients ...string) (Receipt, error) {
		return s.Receipts.Claim(t.Context(), Receipt{ID: s.NewSerial(), Seq: m.Seq, Key: key}, recipients)
	}
	held, err := claim("once", "b@example.com")
	check(t, err)
	if _, err := claim("", "a@example.com", "b@example.com"); !errors.Is(err, ErrTaken) {
		t.Errorf("a claim of a taken copy: %v", err)
	}
	if again, err := claim("once", "a@example.com"); err != nil || again.ID != held.ID {
		t.Errorf("a repeated key got %v, %v", again.ID, err)
	}
	got, err := s.Messages.Get(m.Seq)
	if want := []message.Claim{{Recipient: "b@example.com", ID: held.ID.String()}}; err != nil || !slices.Equal(got.Claims, want) {
		t.Errorf("claims = %v, %v", got.Claims, err)
	}

	_, err = s.Receipts.Unclaim(held.ID)
	check(t, err)
	if _, err := claim("", "a@example.com", "b@example.com"); err != nil {
		t.Errorf("a claim after the copy was given back: %v", err)
	}
}

func TestADeletedMailCannotBeClaimed(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	m := add(t, s, "\r\n", "a@example.com")
	_, err := s.Messages.Delete([]int64{m.Seq}, "a test")
	check(t, err)
	if _, err := s.Receipts.Claim(t.Context(), Receipt{ID: s.NewSerial(), Seq: m.Seq}, m.Envelope.To); !errors.Is(err, ErrTaken) {
		t.Errorf("got %v", err)
	}
}

func TestMailJoinsTheRunOfItsLiveInbox(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	lease := Inbox{ID: s.NewSerial(), Address: "a@example.com", Run: "CI", TTL: time.Hour}
	_, err := s.Inboxes.Add(lease)
	check(t, err)
	if holder, err := s.Inboxes.Add(Inbox{ID: s.NewSerial(), Address: lease.Address, TTL: time.Hour}); !errors.Is(err, ErrLeased) || holder.ID != lease.ID {
		t.Errorf("a second lease got %v, %v", holder.ID, err)
	}
	during := add(t, s, "\r\n", "A@example.com")
	_, err = s.Inboxes.Change(lease.ID, func(inbox *Inbox, _ int64) error {
		inbox.EndedAt = time.Now()
		return nil
	})
	check(t, err)
	after := add(t, s, "\r\n", "a@example.com")

	forNoInbox, err := s.Messages.ForNoInbox(Span{UpTo: s.Head()}, 10)
	check(t, err)
	if !slices.Equal(during.Runs, []string{"CI"}) || after.Runs != nil || !slices.Equal(seqsOf(forNoInbox), []int64{after.Seq}) {
		t.Errorf("runs %v and %v; for no inbox %v", during.Runs, after.Runs, seqsOf(forNoInbox))
	}
}
