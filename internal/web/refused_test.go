package web

import (
	"fmt"
	"slices"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func TestRefusedRecipientsAreGroupedAndEachIsOnOnePage(t *testing.T) {
	h := &handlers{mails: servicetest.New(t).Mail}
	refuse := func(remote, to string) {
		err := h.mails.RecordAttempt(message.Attempt{
			Envelope: message.Envelope{To: []string{to}},
			Session:  message.Session{Remote: remote},
			Code:     550,
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	const retries, recipients = deliveriesPerPage + 5, attemptsPerRead + 5
	for range retries {
		refuse("127.0.0.1:1000", "retried@example.com")
	}
	for i := range recipients {
		refuse("127.0.0.1:2000", fmt.Sprintf("reader%d@example.com", i))
	}

	newest, olderBefore, err := h.refusedDeliveries(0)
	if err != nil {
		t.Fatal(err)
	}
	older, afterLast, err := h.refusedDeliveries(olderBefore)
	if err != nil {
		t.Fatal(err)
	}
	got := []int{len(newest), len(newest[0].Envelope.To), len(older), int(afterLast)}
	if want := []int{deliveriesPerPage, recipients, retries + 1 - deliveriesPerPage, 0}; !slices.Equal(got, want) {
		t.Errorf("first page, its first delivery, second page, next = %v, want %v", got, want)
	}
}
