package mail_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func TestListsAndFeedsOfLargeSummariesMissNothing(t *testing.T) {
	services := servicetest.New(t)
	feed, err := services.Mail.Follow(match.Filter{}, mail.FeedOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer feed.Close()
	var ids, cursors []string
	for range 9 {
		m := servicetest.Deliver(t, services, "Subject: "+strings.Repeat("x", 900_000)+"\n\nHello.", "reader@example.com")
		ids = append(ids, m.ID)
		cursors = append(cursors, m.Cursor)
	}

	var fed []string
	for len(fed) < len(ids) {
		events, err := feed.Next(t.Context())
		if err != nil || len(events) == len(ids) {
			t.Fatalf("%d events at once, %v", len(events), err)
		}
		for _, e := range events {
			fed = append(fed, e.Message.ID)
		}
	}
	if !slices.Equal(fed, ids) {
		t.Errorf("the feed gave %v", fed)
	}

	listing, err := services.Mail.Stream(t.Context(), match.Filter{}, mail.ListOptions{Limit: 8, Oldest: true})
	if err != nil || listing.Length != 8 || listing.Cursor != cursors[7] {
		t.Fatalf("a listing of %d up to %s, %v", listing.Length, listing.Cursor, err)
	}
	// The end of the list is read only now.
	if _, err := services.Mail.Delete(ids[7:8], "a test"); err != nil {
		t.Fatal(err)
	}
	var listed []string
	for m, err := range listing.Messages {
		if err != nil || m.Preview.Snippet != "Hello." {
			t.Fatalf("a mail without its preview, %v", err)
		}
		listed = append(listed, m.ID)
	}
	if !slices.Equal(listed, ids[:7]) {
		t.Errorf("listed %v", listed)
	}
}

func TestSkippingPassesOverDeletedMail(t *testing.T) {
	services := servicetest.New(t)
	var ids []string
	for range 5 {
		ids = append(ids, servicetest.Deliver(t, services, "\nHello.", "reader@example.com").ID)
	}
	if _, err := services.Mail.Delete(ids[3:4], "a test"); err != nil {
		t.Fatal(err)
	}
	for skip, want := range map[int][]string{1: {ids[2], ids[1]}, 3: {ids[0]}, 4: nil, 9: nil} {
		page, err := services.Mail.List(t.Context(), match.Filter{}, mail.ListOptions{Skip: skip, Limit: 2, Count: true})
		var got []string
		for _, m := range page.Messages {
			got = append(got, m.ID)
		}
		if err != nil || !slices.Equal(got, want) || page.Matches != 4 {
			t.Errorf("skipping %d: %v of %d, %v", skip, got, page.Matches, err)
		}
	}
}
