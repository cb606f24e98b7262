package mail_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func TestADelayedDeleteHappensUnlessItIsCancelledInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		services := servicetest.New(t)
		deletes := services.DelayedDeletes
		schedule := func(delay time.Duration) string {
			id := servicetest.Deliver(t, services, "Subject: Hello\n\n", "reader@example.com").ID
			if err := deletes.Schedule(id, delay, "a test"); err != nil {
				t.Fatal(err)
			}
			return id
		}
		cancelled, due, later := schedule(time.Second), schedule(time.Second), schedule(time.Hour)
		if err := deletes.Cancel(cancelled); err != nil {
			t.Fatal(err)
		}

		time.Sleep(2 * time.Second)
		if err := deletes.Cancel(due); !errors.Is(err, mail.ErrNotFound) {
			t.Errorf("cancelling too late: %v, want ErrNotFound", err)
		}
		if pending := deletes.Pending(); len(pending) != 1 || pending[later] == nil {
			t.Errorf("pending = %v, want only %s", pending, later)
		}

		deletes.Finish()
		if _, err := services.Mail.Summary(later); !errors.Is(err, mail.ErrNotFound) {
			t.Errorf("after Finish: %v, want ErrNotFound", err)
		}
		if _, err := services.Mail.Summary(cancelled); err != nil {
			t.Errorf("the mail whose delete was cancelled: %v", err)
		}
	})
}
