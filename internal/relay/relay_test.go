package relay_test

import (
	"errors"
	"net"
	"net/textproto"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/relay"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/smtp/smtptest"
)

const (
	sender  = "app@example.com"
	one     = "one@example.com"
	two     = "two@example.com"
	outside = "other@example.org" // not on the allow-list
	text    = "Subject: Hi\r\n\r\nText\r\n"
)

// fixture is a relay that allows *@example.com, with its own database and the server that it sends to.
type fixture struct {
	relay  *relay.Relay
	server *smtptest.Server
	store  func(content, from string, to ...string) *message.Summary
}

func setUp(t *testing.T, replies smtptest.Replies) fixture {
	t.Helper()
	server := smtptest.Start(t, replies)
	allow, err := relay.ParseAllowList([]string{"*@example.com"})
	must(t, err)
	options := relay.Options{Allow: allow}
	must(t, options.Server.UnmarshalText([]byte(server.Address)))

	services := servicetest.New(t)
	r, err := relay.New(services, options)
	must(t, err)
	store := func(content, from string, to ...string) *message.Summary {
		envelope := message.Envelope{From: from, To: to}
		stored, err := services.Mail.Deliver(envelope, message.Session{Via: "smtp"}, strings.NewReader(content))
		must(t, err)
		return stored
	}
	return fixture{relay: r, server: server, store: store}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantRecipients checks the recipients of each mail that the server has accepted.
func (f fixture) wantRecipients(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, mail := range f.server.Mails() {
		got = append(got, strings.Join(mail.To, ","))
	}
	if !slices.Equal(got, want) {
		t.Errorf("mails went to %q, want %q", got, want)
	}
}

func TestReleaseRemovesBccAndFixesLineEnds(t *testing.T) {
	f := setUp(t, nil)
	const content = "Bcc: a@example.com,\n b@example.com\nResent-Bcc: c@example.com\nSubject: Hi\n\na\n.\rb\r\n"
	m := f.store(content, sender, one, outside)

	sent, skipped, err := f.relay.Release(t.Context(), m.ID, nil)
	must(t, err)
	if !slices.Equal(sent, []string{one}) || !slices.Equal(skipped, []string{outside}) {
		t.Errorf("sent to %q and skipped %q", sent, skipped)
	}
	f.wantRecipients(t, one)
	got := f.server.Mails()[0]
	want := regexp.MustCompile(`^X-Catcher-Loop: \w+\r\nSubject: Hi\r\n\r\na\r\n\.\r\nb\r\n$`)
	if got.From != sender || !want.MatchString(got.Content) {
		t.Errorf("the server got %q", got)
	}
}

func TestReleaseSendsToAllOrNobody(t *testing.T) {
	tests := []struct {
		name    string
		from    string
		to      []string
		problem string
	}{
		{"one recipient is not allowed", sender, []string{one, outside}, "recipient_not_allowed"},
		{"the server refuses one recipient", sender, []string{one, two}, "relay_failed"},
		{"the sender would add a parameter", "a@example.com> SIZE=1", []string{one}, "bad_sender"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := setUp(t, smtptest.Replies{two: {{Code: 550}}})
			m := f.store(text, tt.from, one)
			_, _, err := f.relay.Release(t.Context(), m.ID, tt.to)
			if err == nil || problem.From(err).Name != tt.problem {
				t.Errorf("error = %v, want %s", err, tt.problem)
			}
			f.wantRecipients(t)
		})
	}
}

func TestAReleaseWithoutAFinalReplyMayHaveBeenSent(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer listener.Close()
	serving.Go(func() { hangUpAfterContent(listener) })

	allow, err := relay.ParseAllowList([]string{one})
	must(t, err)
	options := relay.Options{Allow: allow}
	must(t, options.Server.UnmarshalText([]byte(listener.Addr().String())))
	services := servicetest.New(t)
	r, err := relay.New(services, options)
	must(t, err)
	m := servicetest.Deliver(t, services, "Subject: Hi\n\n", one)

	if _, _, err := r.Release(t.Context(), m.ID, nil); err == nil || !strings.Contains(err.Error(), "may have the mail") {
		t.Errorf("error = %v", err)
	}
	releases, err := services.Releases.List(m)
	if err != nil || len(releases) != 1 || releases[0].Outcome != message.ReleaseUnknown {
		t.Errorf("releases = %+v, %v", releases, err)
	}
}

// hangUpAfterContent ignores errors, since they show in the sender.
func hangUpAfterContent(listener net.Listener) {
	conn, err := listener.Accept()
	if err != nil {
		return
	}
	defer conn.Close()
	client := textproto.NewConn(conn)
	for _, reply := range []string{"220 Hello", "250 EHLO", "250 MAIL", "250 RCPT"} {
		_ = client.PrintfLine("%s", reply)
		_, _ = client.ReadLine()
	}
	_ = client.PrintfLine("354 DATA")
	_, _ = client.ReadDotBytes()
}

func TestForward(t *testing.T) {
	tests := []struct {
		name     string
		to       []string
		replies  smtptest.Replies
		retries  int
		finalErr error
		want     []string
	}{
		{name: "only allowed recipients", to: []string{one, outside, two}, want: []string{one + "," + two}},
		{name: "nobody is allowed", to: []string{outside}, finalErr: follow.ErrSkip},
		{
			name: "a deferred recipient is retried alone", to: []string{one, two},
			replies: smtptest.Replies{two: {{Code: 451}, {Code: 530}}}, retries: 2, want: []string{one, two},
		},
		{
			name: "a refused recipient is not retried", to: []string{one, two},
			replies: smtptest.Replies{two: {{Code: 550}}}, want: []string{one},
		},
		{
			name: "everyone is refused", to: []string{one, two},
			replies: smtptest.Replies{one: {{Code: 550}}, two: {{Code: 451}, {Code: 550}}}, retries: 1,
			finalErr: follow.ErrRefused,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := setUp(t, tt.replies)
			target := f.relay.Forward("", &follow.Outcomes{})
			defer target.Disconnect()
			m := f.store(text, sender, tt.to...)
			for range tt.retries {
				err := target.Send(t.Context(), m)
				if err == nil || errors.Is(err, follow.ErrRefused) || errors.Is(err, follow.ErrSkip) {
					t.Fatalf("error = %v, want one that is retried", err)
				}
			}
			if err := target.Send(t.Context(), m); !errors.Is(err, tt.finalErr) {
				t.Errorf("error = %v, want %v", err, tt.finalErr)
			}
			f.wantRecipients(t, tt.want...)
		})
	}
}

func TestAMailThatComesBackIsNotForwardedAgain(t *testing.T) {
	f := setUp(t, nil)
	target := f.relay.Forward("", &follow.Outcomes{})
	defer target.Disconnect()
	must(t, target.Send(t.Context(), f.store(text, sender, one)))

	returned := f.store(f.server.Mails()[0].Content, sender, one)
	if err := target.Send(t.Context(), returned); !errors.Is(err, follow.ErrRefused) {
		t.Errorf("error = %v, want a refusal", err)
	}
	f.wantRecipients(t, one)
}
