package client

import (
	"strings"
	"testing"
	"time"
)

func TestInboxOnAChosenDomain(t *testing.T) {
	in := must(start(t, nil).Inbox(t.Context(), InboxOptions{Domain: "corp.example.org"}))
	if !strings.HasSuffix(in.Address, "@corp.example.org") {
		t.Errorf("address = %q", in.Address)
	}
}

func TestEndedLeaseCannotActUnderTheNext(t *testing.T) {
	s, ctx := start(t, nil), t.Context()
	const address = "admin@example.com"
	first := must(s.Inbox(ctx, InboxOptions{Address: address, Quiet: NoWait}))
	if err := first.Release(ctx); err != nil {
		t.Fatal(err)
	}
	s.in = must(must(New(Options{URL: s.URL()})).Inbox(ctx, InboxOptions{Address: address}))
	s.deliver("481516")

	byAddress := Filter{Inbox: " Admin@Example.com"}
	for name, err := range map[string]error{
		"Trigger":     first.Trigger(ctx),
		"Claim":       errorOf(s.Claim(ctx, ClaimOptions{Filter: byAddress})),
		"ExpectCount": errorOf(s.ExpectCount(ctx, 1, ExpectOptions{Filter: byAddress})),
		"List":        errorOf(s.List(ctx, ListOptions{Filter: byAddress})),
		"Fault":       errorOf(s.Fault(ctx, FaultOptions{Inbox: address, Reply: 550})),
		"FindInbox":   errorOf(s.FindInbox(ctx, address)),
	} {
		if as[*RefusedError](t, err).Name != "lease_ended" {
			t.Errorf("%s: %v", name, err)
		}
	}
	if code := must(s.in.Code(ctx, ClaimOptions{Wait: NoWait})); code != "481516" {
		t.Errorf("the next holder's code = %q", code)
	}
}

func TestLeaseOutlastsTheQuietTime(t *testing.T) {
	s, ctx := start(t, nil), t.Context()
	options := InboxOptions{Address: "admin@example.com", Wait: time.Millisecond, Quiet: answerGrace + time.Second/2}
	if err := must(s.Inbox(ctx, options)).Release(ctx); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Inbox(ctx, options); err != nil {
		t.Error(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }
