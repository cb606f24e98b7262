package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/smtp"
	"net/textproto"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/certificate"
	"github.com/catcher-mail/catcher/internal/shell"
)

// startMail returns the first error of an SMTP session, up to MAIL.
func startMail(address string, startTLS bool, password string) error {
	client, err := smtp.Dial(address)
	if err != nil {
		return err
	}
	defer client.Close()
	if startTLS {
		if err := client.StartTLS(anyCertificate); err != nil {
			return err
		}
	}
	if password != "" {
		if err := client.Auth(smtp.PlainAuth("", "app", password, "127.0.0.1")); err != nil {
			return err
		}
	}
	return client.Mail("app@example.com")
}

func TestSMTPLoginAndTLSFlags(t *testing.T) {
	for _, tt := range []struct {
		variables, flags, password string
		startTLS, accepted         bool
	}{
		{flags: "--smtp-auth=app:key"},
		{flags: "--smtp-auth=app:key", password: "wrong"},
		{flags: "--smtp-auth=app:key", password: "key", accepted: true},
		{variables: "CATCHER_SMTP_AUTH=app:key MP_SMTP_AUTH=app:old", password: "old"},
		{variables: "CATCHER_SMTP_AUTH=app:key MP_SMTP_AUTH=app:old", password: "key", accepted: true},
		{startTLS: true},
		{flags: "--smtp-tls=starttls", accepted: true},
		{flags: "--smtp-tls=starttls", startTLS: true, accepted: true},
		{variables: "CATCHER_SMTP_TLS=require-starttls"},
		{variables: "CATCHER_SMTP_TLS=require-starttls", startTLS: true, accepted: true},
		{variables: "MP_SMTP_REQUIRE_STARTTLS=1", flags: "--smtp-tls=off", accepted: true},
	} {
		t.Run(tt.variables+tt.flags, func(t *testing.T) {
			setenv(t, strings.Fields(tt.variables)...)
			c := start(t, strings.Fields(tt.flags)...)
			err := startMail(c.bound("smtp").local(), tt.startTLS, tt.password)
			if (err == nil) != tt.accepted {
				t.Errorf("%+v: %v", tt, err)
			}
		})
	}
}

func TestTLSFlagsShareOneCertificate(t *testing.T) {
	both, err := certificate.Generate(nil)
	if err != nil {
		t.Fatal(err)
	}
	file := fileWith(t, string(both))
	trusting := &tls.Config{RootCAs: x509.NewCertPool()}
	trusting.RootCAs.AppendCertsFromPEM(both)
	setenv(t, "CATCHER_HTTPS=true", "CATCHER_POP3_TLS=true", "CATCHER_SMTP_HOSTNAME=mx.example.com")
	c := start(t, "--smtp-tls=implicit", "--pop3=127.0.0.1:0", "--tls-cert="+file, "--tls-key="+file)

	for flag, want := range map[string]string{"smtp": "220 mx.example.com", "pop3": "+OK"} {
		conn, err := tls.Dial("tcp", c.bound(flag).local(), trusting)
		if err != nil {
			t.Fatalf("--%s: %v", flag, err)
		}
		greeting, err := textproto.NewConn(conn).ReadLine()
		conn.Close()
		if !strings.HasPrefix(greeting, want) {
			t.Errorf("--%s greets with %q, %v", flag, greeting, err)
		}
	}
	var stderr bytes.Buffer
	if code := run(&shell.Console{Stderr: &stderr}, []string{"health", "--http", c.bound("http").local()}); code != 0 {
		t.Errorf("health = %d: %s", code, &stderr)
	}
}

func TestHTTPSServesItsOwnCertificate(t *testing.T) {
	c := start(t, "--https")
	client := http.Client{Transport: &http.Transport{TLSClientConfig: anyCertificate, DisableKeepAlives: true}}
	response, err := client.Get("https://" + c.bound("http").local() + "/v1/certificate")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	download, _ := io.ReadAll(response.Body)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(download)
	_, err = response.TLS.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots, DNSName: "localhost"})
	if err != nil {
		t.Errorf("the download %q does not verify the server: %v", download, err)
	}
}
