package maintenance_test

import (
	"path/filepath"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
)

func TestMailIsIndexedOnceItStopsComing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		services := servicetest.New(t)
		var last *message.Summary
		for range 600 {
			last = servicetest.Deliver(t, services, "\nYour code is 482913.")
		}
		time.Sleep(time.Second)
		if got, err := services.Mail.Summary(last.ID); err != nil || got.Preview == nil || got.Preview.Code != "482913" {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestOldMailIsDroppedAndFeedsAreTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "mail.db")
		services, _ := servicetest.Open(t, path, service.Options{}, store.Retention{MaxAge: time.Hour})
		old := servicetest.Deliver(t, services, "\nHello")
		time.Sleep(30 * time.Minute)
		servicetest.Deliver(t, services, "\nHello")
		feed, err := services.Mail.Follow(match.Filter{}, mail.FeedOptions{Changes: true})
		if err != nil {
			t.Fatal(err)
		}
		defer feed.Close()

		events, err := feed.Next(t.Context())
		if want := []event.Event{{Type: event.Deleted, IDs: []string{old.ID}}}; err != nil || !reflect.DeepEqual(events, want) {
			t.Errorf("got %+v, %v", events, err)
		}
		if age := time.Since(old.ReceivedAt); age < time.Hour || age > time.Hour+time.Minute {
			t.Errorf("it was dropped after %v", age)
		}
	})
}
