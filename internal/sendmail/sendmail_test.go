package sendmail_test

import (
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/sendmail"
	"github.com/catcher-mail/catcher/internal/smtp/smtptest"
)

// startServer starts an SMTP server, and clears the variables that would send the mail elsewhere.
func startServer(t *testing.T, replies smtptest.Replies) *smtptest.Server {
	t.Helper()
	for _, name := range []string{"MP_SENDMAIL_SMTP_ADDR", "MH_SENDMAIL_SMTP_ADDR", "MP_SENDMAIL_FROM"} {
		t.Setenv(name, "")
	}
	t.Setenv("MH_SENDMAIL_FROM", "default@example.com")
	return smtptest.Start(t, replies)
}

func TestSend(t *testing.T) {
	const (
		withBcc = "To: Reader <reader@example.com>\nbcc: a@example.com,\n b@example.com\n\nBcc: text\n.\nend"
		keptBcc = "To: Reader <reader@example.com>\r\nbcc: a@example.com,\r\n b@example.com\r\n" +
			"\r\nBcc: text\r\n.\r\nend\r\n"
		removedBcc = "To: Reader <reader@example.com>\r\n\r\nBcc: text\r\n.\r\nend\r\n"
	)
	headerRecipients := []string{"reader@example.com", "a@example.com", "b@example.com"}
	tests := []struct {
		name  string
		args  []string
		stdin string
		want  smtptest.Mail
	}{
		{
			name: "recipients from the header", args: []string{"-t", "-oi"}, stdin: withBcc,
			want: smtptest.Mail{From: "default@example.com", To: headerRecipients, Content: removedBcc},
		},
		{
			name: "-t adds the header's recipients to the arguments, each once",
			args: []string{"-t", "extra@example.com", "reader@example.com"}, stdin: withBcc,
			want: smtptest.Mail{
				From:    "default@example.com",
				To:      append([]string{"extra@example.com"}, headerRecipients...),
				Content: removedBcc,
			},
		},
		{
			name: "Mailpit's long flags", args: []string{"--verbose", "--long-t", "--from-name", "Shop"}, stdin: withBcc,
			want: smtptest.Mail{From: "default@example.com", To: headerRecipients, Content: removedBcc},
		},
		{
			name: "an mbox separator is dropped with the Bcc", stdin: "From app Mon Jan 1 00:00:00 2024\n" + withBcc,
			want: smtptest.Mail{From: "default@example.com", To: headerRecipients, Content: removedBcc},
		},
		{
			name:  "recipients as arguments",
			args:  []string{"-f", "App <app@example.com>", "-o", "One <one@example.com>, två@example.com"},
			stdin: withBcc,
			want: smtptest.Mail{
				From:    "app@example.com",
				To:      []string{"one@example.com", "två@example.com"},
				Content: keptBcc,
			},
		},
		{
			name: "the null sender", args: []string{"-r", "<>", "one@example.com"}, stdin: "Text\n",
			want: smtptest.Mail{To: []string{"one@example.com"}, Content: "Text\r\n"},
		},
		{
			name: "SMTP on standard input", args: []string{"-bs"},
			stdin: "HELO app\nMAIL FROM:<app@example.com>\r\nRCPT TO:<one@example.com>\nDATA\n..\n.\nQUIT",
			want:  smtptest.Mail{From: "app@example.com", To: []string{"one@example.com"}, Content: ".\r\n"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			server := startServer(t, nil)
			var stdout strings.Builder
			if err := sendmail.Run(tt.args, server.Address, strings.NewReader(tt.stdin), &stdout); err != nil {
				t.Fatal(err)
			}
			server.WantMails(t, tt.want)
			if showsReplies := strings.Contains(stdout.String(), "221 "); showsReplies != slices.Contains(tt.args, "-bs") {
				t.Errorf("standard output = %q", &stdout)
			}
		})
	}
}

func TestExitCodes(t *testing.T) {
	server := startServer(t, smtptest.Replies{
		"busy@example.com":    {{Code: 451, Message: "Try later"}},
		"unknown@example.com": {{Code: 550, Message: "No such user"}},
	})
	tests := []struct {
		name    string
		args    []string
		code    int
		mention string
	}{
		{"unknown flag", []string{"-Z"}, 64, "--help"},
		{"unknown mode", []string{"-bp"}, 64, "-bp"},
		{"no recipient", nil, 65, "no recipient"},
		{"refused", []string{"one@example.com", "unknown@example.com"}, 69, "550: No such user"},
		{"deferred", []string{"busy@example.com"}, 75, "busy@example.com"},
		{"a line break in an address", []string{"a@example.com\r\nRSET"}, 75, "CR or LF"},
		{"the server hangs up", []string{"-S", startClosingServer(t), "one@example.com"}, 75, "EOF"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			err := sendmail.Run(tt.args, server.Address, strings.NewReader("Subject: Hi\n\nText"), io.Discard)
			var exit interface{ ExitCode() int }
			if !errors.As(err, &exit) {
				t.Fatalf("error = %v, want one with an exit code", err)
			}
			if exit.ExitCode() != tt.code || !strings.Contains(err.Error(), tt.mention) {
				t.Errorf("exit %d with %q, want %d with %q", exit.ExitCode(), err, tt.code, tt.mention)
			}
		})
	}
	server.WantMails(t)
}

// startClosingServer returns an address at which the first connection is closed before any greeting.
func startClosingServer(t *testing.T) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		if conn, err := l.Accept(); err == nil {
			conn.Close()
		}
	}()
	return l.Addr().String()
}
