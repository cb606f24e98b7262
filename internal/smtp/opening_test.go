package smtp_test

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/smtp"
)

// sendAndHangUp returns all replies. The server closes its side only after it has recorded any attempt.
func sendAndHangUp(t *testing.T, srv *testServer, commands string) string {
	t.Helper()
	conn, err := net.Dial("tcp", srv.address)
	must(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, commands)
	must(t, err)
	must(t, conn.(*net.TCPConn).CloseWrite())
	replies, err := io.ReadAll(conn)
	must(t, err)
	return string(replies)
}

func TestHangUpBeforeMail(t *testing.T) {
	const (
		hungUp = "the sender hung up after EHLO, before MAIL"
		empty  = hungUp + "; its SMTP credentials may be empty: "
	)
	requireLogin := smtp.Options{Authenticate: func(_, _ string) bool { return false }}
	logIn := "AUTH PLAIN " + b64("\x00shop\x00secret") + "\r\n"
	for _, tt := range []struct {
		name     string
		options  smtp.Options
		commands string
		want     string // the reasons of all attempts
	}{
		{"AUTH not tried", smtp.Options{}, "EHLO app\r\n",
			empty + "give it any user and password, or start catcher with --no-smtp-auth"},
		{"AUTH required", requireLogin, "EHLO app\r\n", empty + "give it the user and password that catcher requires"},
		{"AUTH passed", smtp.Options{}, "EHLO app\r\n" + logIn, hungUp},
		{"AUTH refused", requireLogin, "EHLO app\r\n" + logIn, "535 5.7.8 Wrong user name or password"},
		{"AUTH not offered", smtp.Options{HideAuth: true}, "EHLO app\r\n", hungUp},
		{"HELO", smtp.Options{}, "HELO app\r\n", "the sender hung up after HELO, before MAIL"},
		{"port probe", smtp.Options{}, "", ""},
		{"health check", smtp.Options{}, "EHLO app\r\nQUIT\r\n", ""},
		{"after a mail", smtp.Options{},
			"EHLO app\r\nMAIL FROM:<>\r\nRCPT TO:<reader@example.com>\r\nDATA\r\nHi\r\n.\r\nEHLO app\r\n", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			srv := start(t, setup{options: tt.options})
			sendAndHangUp(t, srv, tt.commands)
			attempts, err := srv.services.Mail.Attempts(10)
			must(t, err)
			var reasons []string
			for _, attempt := range attempts {
				reasons = append(reasons, attempt.Reason)
			}
			if got := strings.Join(reasons, "\n"); got != tt.want {
				t.Errorf("attempts = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestHiddenAuthStillPasses(t *testing.T) {
	srv := start(t, setup{options: smtp.Options{HideAuth: true}})
	replies := sendAndHangUp(t, srv, "EHLO app\r\nAUTH PLAIN "+b64("\x00shop\x00secret")+"\r\nQUIT\r\n")
	if strings.Contains(replies, "AUTH") || !strings.Contains(replies, "\n235 ") {
		t.Errorf("replies = %q, want no offer of AUTH, and 235", replies)
	}
}
