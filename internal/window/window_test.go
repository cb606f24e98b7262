package window

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/store/storetest"
	"github.com/catcher-mail/catcher/internal/wake"
)

func addLease(t *testing.T, db *store.Store) store.Inbox {
	t.Helper()
	inbox, err := db.Inboxes.Add(store.Inbox{ID: db.NewSerial(), Address: "reader@example.com", TTL: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return inbox
}

func TestTheLatestBoundaryWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := storetest.Open(t)
		send := func() *message.Summary {
			time.Sleep(time.Second)
			return storetest.Add(t, db, "\r\n")
		}
		first := send()
		send()
		inbox := addLease(t, db)
		send()
		if _, _, err := db.Runs.Start("ci"); err != nil {
			t.Fatal(err)
		}
		send()
		last := send()

		r := newResolver(db)
		for _, tt := range []struct {
			filter match.Filter
			after  int64
		}{
			{match.Filter{Run: "unknown"}, 0},
			{match.Filter{After: first.Cursor}, 1},
			{match.Filter{After: first.Cursor, Inbox: "Reader@example.com"}, 2},
			{match.Filter{Inbox: inbox.ID.String(), Run: "CI"}, 3},
			{match.Filter{Run: "ci", Since: last.ReceivedAt}, 4},
		} {
			if w, err := r.Resolve(tt.filter); err != nil || w.Span != (store.Span{After: tt.after, UpTo: 5}) {
				t.Errorf("%+v: span %+v, %v; want after %d", tt.filter, w.Span, err, tt.after)
			}
		}
	})
}

func TestABadFilterIsRefusedByName(t *testing.T) {
	r := newResolver(storetest.Open(t))
	for name, filter := range map[string]match.Filter{
		"bad_cursor": {After: "2027-01-02"}, "unknown_inbox": {Inbox: "nobody@example.com"}, "bad_address": {Inbox: "*@example.com"},
	} {
		if _, err := r.Resolve(filter); err == nil || problem.From(err).Name != name {
			t.Errorf("%+v: %v, want %s", filter, err, name)
		}
	}
}

func TestAWatchByAddressDoesNotFollowTheNextHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := storetest.Open(t)
		inbox := addLease(t, db)
		watch, err := newResolver(db).Watch(match.Filter{Inbox: inbox.Address})
		if err != nil {
			t.Fatal(err)
		}
		defer watch.Close()
		time.Sleep(inbox.TTL)
		addLease(t, db)
		if err := watch.Refresh(); err == nil || problem.From(err).Name != "lease_ended" {
			t.Errorf("got %v", err)
		}
	})
}

func newResolver(db *store.Store) *Resolver {
	hub := &wake.Hub{}
	return NewResolver(db, hub, event.NewLog(hub, wake.TopicEvents))
}
