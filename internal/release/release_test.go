package release_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
)

const server = "smtp.example.com:587"

func begin(t *testing.T, services *service.Set, m *message.Summary, to ...string) int64 {
	t.Helper()
	id, err := services.Releases.Begin(m, to, server)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func finish(t *testing.T, services *service.Set, m *message.Summary, id int64) {
	t.Helper()
	if err := services.Releases.Finish(m, id, message.ReleaseSent, ""); err != nil {
		t.Fatal(err)
	}
}

func wantHistory(t *testing.T, services *service.Set, m *message.Summary, want string) {
	t.Helper()
	releases, err := services.Releases.List(m)
	var got []any
	for _, r := range releases {
		got = append(got, r.Outcome, r.To)
	}
	if err != nil || fmt.Sprint(got) != want {
		t.Errorf("releases = %v (%v), want %s", got, err, want)
	}
}

func TestAReleaseInProgressIsNotRepeated(t *testing.T) {
	services := servicetest.New(t)
	m := servicetest.Deliver(t, services, "Subject: Hi\n\n", "reader@example.com")
	first := begin(t, services, m, "a@example.com")
	_, err := services.Releases.Begin(m, []string{"b@example.com", "A@example.com"}, server)
	if err == nil || problem.From(err).Name != "release_in_progress" {
		t.Errorf("error = %v, want release_in_progress", err)
	}
	begin(t, services, m, "b@example.com")
	finish(t, services, m, first)
	begin(t, services, m, "a@example.com")
	wantHistory(t, services, m, "[sending [a@example.com] sending [b@example.com] sent [a@example.com]]")
}

func TestReleasesOutlastARestartAndGoWithTheirMail(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mail.db")
	services, stop := servicetest.Open(t, path, service.Options{}, store.Retention{})
	m := servicetest.Deliver(t, services, "Subject: Hi\n\n", "reader@example.com")
	finish(t, services, m, begin(t, services, m, "a@example.com"))
	begin(t, services, m, "b@example.com")
	stop()

	services, _ = servicetest.Open(t, path, service.Options{}, store.Retention{})
	wantHistory(t, services, m, "[unknown [b@example.com] sent [a@example.com]]")

	again := begin(t, services, m, "b@example.com")
	if _, err := services.Mail.Delete([]string{m.ID}, "test"); err != nil {
		t.Fatal(err)
	}
	finish(t, services, m, again)
	wantHistory(t, services, m, "[]")
	if _, err := services.Releases.Begin(m, []string{"a@example.com"}, server); err == nil || problem.From(err).Name != "unknown_message" {
		t.Errorf("error = %v, want unknown_message", err)
	}
}
