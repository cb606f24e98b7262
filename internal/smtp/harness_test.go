package smtp_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/smtp"
)

type setup struct {
	services     *service.Set // a new one if nil
	maxSize      int64
	options      smtp.Options
	security     smtp.Security
	wantErrorLog bool
	wrapListener func(net.Listener) net.Listener
}

// testServer is a running server with an inbox of its own.
type testServer struct {
	services *service.Set
	address  string
	cancel   func()
	served   func() error // waits for Serve to return
	log      lastLine
}

// lastLine keeps the latest line of a log.
type lastLine struct{ atomic.Value }

func (l *lastLine) Write(p []byte) (int, error) {
	l.Store(string(p))
	return len(p), nil
}

func start(t testing.TB, s setup) *testServer {
	t.Helper()
	if s.services == nil {
		s.services = servicetest.NewWith(t, service.Options{MaxSize: s.maxSize})
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	if s.wrapListener != nil {
		l = s.wrapListener(l)
	}
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error, 1)
	srv := &testServer{
		services: s.services,
		address:  l.Addr().String(),
		cancel:   cancel,
		served:   sync.OnceValue(func() error { return <-result }),
	}
	server := smtp.New(srv.services.Mail, srv.services.Faults, s.options, slog.New(slog.NewTextHandler(&srv.log, nil)))
	go func() { result <- server.Serve(ctx, l, s.security) }()
	t.Cleanup(func() {
		cancel()
		must(t, srv.served())
		if line := srv.log.Load(); (line != nil) != s.wantErrorLog {
			t.Errorf("the log ends with %v", line)
		}
	})
	return srv
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type storedMail struct {
	id       string
	envelope message.Envelope
	session  message.Session
	raw      string
}

// mails returns all stored mail, oldest first.
func (srv *testServer) mails(t *testing.T) (mails []storedMail) {
	t.Helper()
	page, err := srv.services.Mail.List(t.Context(), match.Filter{}, mail.ListOptions{Oldest: true, SkipPreview: true})
	must(t, err)
	for _, m := range page.Messages {
		raw, err := srv.services.Mail.Raw(m)
		must(t, err)
		session, err := srv.services.Mail.Session(m)
		must(t, err)
		mails = append(mails, storedMail{m.ID, m.Envelope, session, string(raw)})
	}
	return mails
}

func (srv *testServer) onlyMail(t *testing.T) storedMail {
	t.Helper()
	mails := srv.mails(t)
	if len(mails) != 1 {
		t.Fatalf("%d mails, want 1", len(mails))
	}
	return mails[0]
}

// wantAttempts compares the attempts, oldest first, with the starts of "code recipients: reason".
func (srv *testServer) wantAttempts(t *testing.T, want ...string) {
	t.Helper()
	attempts, err := srv.services.Mail.Attempts(100)
	must(t, err)
	var got []string
	for _, a := range slices.Backward(attempts) {
		got = append(got, fmt.Sprintf("%d %s: %s", a.Code, strings.Join(a.Envelope.To, ","), a.Reason))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("attempts = %q, want %q", got, want)
	}
}

func (srv *testServer) addFault(t *testing.T, request fault.Request) {
	t.Helper()
	_, err := srv.services.Faults.Add(request)
	must(t, err)
}
