package follow_test

import (
	"context"
	"log/slog"
	"slices"
	"testing"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func start(t *testing.T, services *service.Set, target follow.Target) func(context.Context) error {
	t.Helper()
	target.Log, target.Outcomes = slog.New(slog.DiscardHandler), &follow.Outcomes{}
	tasks, err := follow.Start(services.Mail, services.Settings, []follow.Target{target})
	if err != nil {
		t.Fatal(err)
	}
	return tasks[0]
}

// takeUntil runs a target that answers ErrGone to the given subject, and returns all the subjects that it was sent.
func takeUntil(t *testing.T, services *service.Set, search, last string, deliver ...string) (sent []string) {
	t.Helper()
	run := start(t, services, follow.Target{Search: search, Send: func(_ context.Context, m *message.Summary) error {
		sent = append(sent, m.Subject)
		if m.Subject == last {
			return follow.ErrGone
		}
		return nil
	}})
	for _, subject := range deliver {
		servicetest.Deliver(t, services, "Subject: "+subject+"\n\nHello", "reader@example.com")
	}
	if err := run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return sent
}

func TestWhereATargetStarts(t *testing.T) {
	services := servicetest.New(t)
	for _, step := range []struct {
		name, search, last string
		deliver, want      []string
	}{
		{"at Start, however late it runs", "", "b", []string{"a", "b", "c"}, []string{"a", "b"}},
		{"at the mail that it did not take", "", "d", []string{"d", "e"}, []string{"b", "c", "d"}},
		{"from now, with another search", "hello", "f", []string{"f"}, []string{"f"}},
	} {
		if got := takeUntil(t, services, step.search, step.last, step.deliver...); !slices.Equal(got, step.want) {
			t.Errorf("%s: sent %q, want %q", step.name, got, step.want)
		}
	}
}

func TestThePlaceIsKeptWithoutAStop(t *testing.T) {
	services := servicetest.New(t)
	rested, stopped := make(chan struct{}, 10), make(chan error)
	run := start(t, services, follow.Target{
		Send:       func(context.Context, *message.Summary) error { return nil },
		Disconnect: func() { rested <- struct{}{} },
	})
	ctx, stop := context.WithCancel(t.Context())
	go func() { stopped <- run(ctx) }()
	defer func() { stop(); <-stopped }()
	servicetest.Deliver(t, services, "Subject: taken\n\n", "reader@example.com")
	<-rested
	if got := takeUntil(t, services, "", "new", "new"); !slices.Equal(got, []string{"new"}) {
		t.Errorf("a second follower, as after a crash, was sent %q", got)
	}
}
