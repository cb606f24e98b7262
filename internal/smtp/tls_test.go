package smtp_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	netsmtp "net/smtp"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/certificate"
	"github.com/catcher-mail/catcher/internal/smtp"
)

// startSecure starts a server with a generated certificate, and returns the settings of a client that trusts it.
func startSecure(t *testing.T, mode smtp.Mode) (*testServer, *tls.Config) {
	t.Helper()
	file, err := certificate.Generate(nil)
	must(t, err)
	pair, err := tls.X509KeyPair(file, file)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(pair.Leaf)
	security := smtp.Security{Mode: mode, TLS: &tls.Config{Certificates: []tls.Certificate{pair}}}
	return start(t, setup{security: security}), &tls.Config{RootCAs: roots, ServerName: "localhost"}
}

func TestStandardLibraryClient(t *testing.T) {
	const content = "Subject: Dots\r\n\r\n.\r\n..two\r\n"
	modes := map[string]smtp.Mode{
		"plain":    smtp.Plain,
		"offered":  smtp.OfferStartTLS,
		"required": smtp.RequireStartTLS,
		"implicit": smtp.ImplicitTLS,
	}
	for name, mode := range modes {
		t.Run(name, func(t *testing.T) {
			srv, trust := startSecure(t, mode)
			raw := srv.connect(t)
			if mode == smtp.ImplicitTLS {
				raw.startTLS(trust)
			}
			c, err := netsmtp.NewClient(raw.conn, "localhost")
			must(t, err)
			if mode == smtp.OfferStartTLS || mode == smtp.RequireStartTLS {
				if offered, _ := c.Extension("STARTTLS"); !offered {
					t.Error("STARTTLS is not offered")
				}
				must(t, c.StartTLS(trust))
			}
			if offered, _ := c.Extension("STARTTLS"); offered {
				t.Error("STARTTLS is offered")
			}
			must(t, c.Auth(netsmtp.CRAMMD5Auth("shop", "secret")))
			must(t, c.Mail("shop@example.com"))
			must(t, c.Rcpt("buyer@example.com"))
			w, err := c.Data()
			must(t, err)
			_, err = io.WriteString(w, content)
			must(t, err)
			must(t, w.Close())
			must(t, c.Quit())

			m := srv.onlyMail(t)
			if m.raw != content || m.session.User != "shop" || len(m.session.Warnings) > 0 ||
				strings.HasPrefix(m.session.TLS, "TLS 1.3 TLS_") == (mode == smtp.Plain) {
				t.Errorf("mail = %+v", m)
			}
			srv.wantAttempts(t)
		})
	}
}

func TestStartTLSForgetsWhatWasSaidInTheClear(t *testing.T) {
	srv, trust := startSecure(t, smtp.OfferStartTLS)
	c := srv.dial(t)
	c.play(ehlo+"AUTH PLAIN "+b64("\x00clear\x00secret")+from+to, "250 235 250 250", "STARTTLS\r\n"+from, "220")
	c.startTLS(trust)
	c.play(to, "503", "STARTTLS\r\n", "503", ehlo+from+to+data+body+dot, "250 250 250 354 250")
	c.play("AUTH PLAIN "+b64("\x00shop\x00secret")+from+to+data+body+dot, "235 250 250 354 250")
	mails := srv.mails(t)
	if mails[0].session.User != "" || mails[1].session.User != "shop" || len(mails[1].session.Warnings) > 0 {
		t.Errorf("mails = %+v", mails)
	}
	srv.wantAttempts(t, "0 buyer@example.com: the sender sent STARTTLS", "503 buyer@example.com", "503 : ")
}

func TestRequiredStartTLS(t *testing.T) {
	srv, _ := startSecure(t, smtp.RequireStartTLS)
	c := srv.dial(t)
	if offers := c.play(ehlo, "250"); strings.Contains(offers, "AUTH") {
		t.Errorf("EHLO offers %q", offers)
	}
	c.play("AUTH LOGIN\r\n"+from+to, "530 530 530")
	srv.wantAttempts(t, "530 : ", "530 : ", "530 buyer@example.com: 530 5.7.0 Send STARTTLS first")
}

func TestFailedHandshakeIsRecorded(t *testing.T) {
	for _, tt := range []struct {
		mode smtp.Mode
		want string
	}{
		{smtp.ImplicitTLS, "0 : the TLS handshake failed"},
		{smtp.Plain, "0 : the sender began with TLS"},
	} {
		srv, _ := startSecure(t, tt.mode)
		probe := srv.connect(t)
		if tt.mode == smtp.Plain {
			probe.play("", "220")
		}
		probe.hangUp()

		c := srv.connect(t)
		if tls.Client(c.conn, &tls.Config{ServerName: "localhost", RootCAs: x509.NewCertPool()}).Handshake() == nil {
			t.Fatal("the handshake passed")
		}
		_, _ = io.Copy(io.Discard, c.conn) // until the server is done
		srv.wantAttempts(t, tt.want)
	}
}
