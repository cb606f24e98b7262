package smtp_test

import (
	"crypto/tls"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/smtp"
	"github.com/catcher-mail/catcher/internal/store"
)

func TestFaults(t *testing.T) {
	const reader = "RCPT TO:<reader@example.com>\r\n"
	tests := []struct {
		name     string
		rule     fault.Request
		codes    string
		stored   string
		attempts []string
	}{
		{
			"refuse",
			fault.Request{Reply: 550},
			"550 354 250 221",
			"reader@example.com",
			[]string{"550 buyer@example.com: 550 5.0.0 Refused by a fault rule"},
		},
		{"delay", fault.Request{DelayMs: 1}, "250 354 250 221", "reader@example.com,buyer@example.com", nil},
		{"drop", fault.Request{Drop: true}, "", "", []string{"0 reader@example.com,buyer@example.com: a fault rule"}},
		{
			"421 closes",
			fault.Request{Reply: 421},
			"421",
			"",
			[]string{"421 buyer@example.com: 421 4.0.0", "0 reader@example.com: a fault rule"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			srv := start(t, setup{})
			tt.rule.To = "buyer@example.com"
			srv.addFault(t, tt.rule)
			c := srv.dial(t)
			c.play(ehlo+from+reader+to+data+body+dot+quit, "250 250 250 "+tt.codes)
			c.wantClosed()
			var stored []string
			for _, m := range srv.mails(t) {
				stored = append(stored, m.envelope.To...)
			}
			if got := strings.Join(stored, ","); got != tt.stored {
				t.Errorf("stored for %q, want %q", got, tt.stored)
			}
			srv.wantAttempts(t, tt.attempts...)
		})
	}
}

func TestStop(t *testing.T) {
	srv := start(t, setup{})
	srv.addFault(t, fault.Request{To: "late@example.com", DelayMs: 300_000})
	idle, finishing, stalled, delayed := srv.dial(t), srv.dial(t), srv.dial(t), srv.dial(t)
	finishing.play(envelope+data, "250 250 250 354")
	stalled.play(envelope+data+"abc", "250 250 250 354")
	delayed.play(ehlo+from+"RCPT TO:<late@example.com>\r\n"+data+body+dot, "250 250")

	srv.cancel()
	idle.play("", "421")
	finishing.play(body+dot, "250 421")
	delayed.play("", "250 354 250 421")
	stalled.play("", "421")
	must(t, srv.served())
	for _, c := range []*client{idle, finishing, stalled, delayed} {
		c.wantClosed()
	}
	if mails := srv.mails(t); len(mails) != 2 {
		t.Errorf("%d mails, want 2", len(mails))
	}
	srv.wantAttempts(t, "0 buyer@example.com: catcher shut down after 3 bytes")
}

func TestSilentSenderIsClosed(t *testing.T) {
	srv := start(t, setup{options: smtp.Options{IdleTimeout: 500 * time.Millisecond}})
	c := srv.connect(t)
	c.play(envelope+data+"abc", "220 250 250 250 354 421")
	c.wantClosed()
	srv.wantAttempts(t, "0 buyer@example.com: the sender was silent for 500ms")
}

func TestStalledSendersHoldUpNobody(t *testing.T) {
	srv := start(t, setup{})
	for range 50 {
		srv.dial(t).play(envelope+data+body, "250 250 250 354")
		srv.dial(t).play(envelope+bdat(body, ""), "250 250 250 250")
	}
	srv.dial(t).play(envelope+data+body+dot, "250 250 250 354 250")
	srv.onlyMail(t)
}

func TestPanicCostsOneConnection(t *testing.T) {
	srv := start(t, setup{wantErrorLog: true, options: smtp.Options{Authenticate: func(user, _ string) bool {
		if user != "shop" {
			panic("broken check")
		}
		return true
	}}})
	c := srv.dial(t)
	c.play(ehlo+"AUTH PLAIN "+b64("\x00other\x00secret"), "250 421")
	c.wantClosed()
	srv.dial(t).play(ehlo+"AUTH PLAIN "+b64("\x00shop\x00secret")+from+to+data+body+dot, "250 235 250 250 354 250")
}

func TestPanicInAHandshakeCostsOneConnection(t *testing.T) {
	broken := &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { panic("broken certificate") },
	}
	srv := start(t, setup{wantErrorLog: true, security: smtp.Security{Mode: smtp.OfferStartTLS, TLS: broken}})
	c := srv.dial(t)
	c.play(ehlo+"STARTTLS\r\n", "250 220")
	if err := tls.Client(c.conn, &tls.Config{ServerName: "localhost"}).Handshake(); !errors.Is(err, io.EOF) {
		t.Errorf("handshake error = %v, want the end of the connection", err)
	}
	srv.dial(t).play(envelope+data+body+dot, "250 250 250 354 250")
}

func TestAWaitingTestIsToldHowTheTransactionStands(t *testing.T) {
	srv := start(t, setup{})
	request := handoff.ClaimRequest{Spec: match.Spec{To: "buyer@example.com", After: srv.services.Mail.Cursor()}, WaitMs: new(int64(0))}
	wantVerdict := func(want string) {
		t.Helper()
		receipt, err := srv.services.Claims.Claim(t.Context(), request)
		must(t, err)
		if string(receipt.Verdict) != want {
			t.Errorf("verdict = %s, want %s", receipt.Verdict, want)
		}
	}
	c := srv.dial(t)
	c.play(envelope+data+body, "250 250 250 354")
	wantVerdict("delivery_in_progress")
	c.hangUp()
	wantVerdict("smtp_rejected")

	srv.addFault(t, fault.Request{To: "buyer@example.com", Reply: 451, Times: new(1)})
	c = srv.dial(t)
	c.play(envelope, "250 250 451")
	wantVerdict("smtp_rejected")
	c.play(to+data+body+dot, "250 354 250")
	wantVerdict("claimed")
}

func TestStorageFailureIsTemporary(t *testing.T) {
	services, closeStore := servicetest.Open(t, filepath.Join(t.TempDir(), "mail.db"), service.Options{}, store.Retention{})
	closeStore()
	srv := start(t, setup{services: services, wantErrorLog: true})
	srv.dial(t).play(envelope+data+body+dot+from+to+bdat(body, " LAST")+quit, "250 250 250 354 451 250 250 451 221")
}

// FuzzCommands sends anything at all. The server must give only well-formed replies, log no error, and not hang.
func FuzzCommands(f *testing.F) {
	f.Add(envelope + data + body + dot + quit)
	f.Add(envelope + bdat("abc", "") + "NOOP\r\n" + bdat(body, " LAST") + "RSET\r\nSTARTTLS\r\n")
	f.Add("AUTH LOGIN\r\n" + b64("shop") + "*\r\nAUTH XOAUTH2 =\r\nAUTH CRAM-MD5\r\n\r\nAUTH PLAIN " + b64("\x00a\x00b"))
	f.Add("HELO\nMAIL FROM: \"a\" <<b>> SIZE=999\nRCPT TO:c\nMAIL FROM:<>\nVRFY a\nBDAT 1\n")
	srv := start(f, setup{maxSize: 100})
	wellFormed := regexp.MustCompile(`^([2-5]\d\d[ -][^\x00-\x1f]*\r\n)*$`)
	f.Fuzz(func(t *testing.T, input string) {
		c := srv.dial(t)
		go func() {
			_, _ = io.WriteString(c.conn, input) // the server may rightly hang up first
			c.closeWrite()
		}()
		replies, err := io.ReadAll(c.text.R)
		if os.IsTimeout(err) || !wellFormed.Match(replies) {
			t.Errorf("replies = %q, error %v", replies, err)
		}
		if line := srv.log.Load(); line != nil {
			t.Errorf("logged %v", line)
		}
	})
}
