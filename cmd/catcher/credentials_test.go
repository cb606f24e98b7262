package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/shell"
)

// talk sends commands to a flag's port, the last of which ends the session, and returns all that was answered.
func (c *catcher) talk(flag string, commands ...string) string {
	c.t.Helper()
	conn, err := net.Dial("tcp", c.bound(flag).local())
	if err != nil {
		c.t.Fatal(err)
	}
	return c.talkOn(conn, commands)
}

func (c *catcher) talkOn(conn net.Conn, commands []string) string {
	c.t.Helper()
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprint(conn, strings.Join(commands, "\r\n")+"\r\n")
	said, err := io.ReadAll(conn)
	if err != nil {
		c.t.Fatal(err)
	}
	return string(said)
}

func TestMailboxLogins(t *testing.T) {
	const refused = -1
	for i, tt := range []struct {
		setting, user, password string
		sees                    int
	}{
		{"CATCHER_LOG_LEVEL=debug", "anyone", "guess", 2},
		{"CATCHER_LOG_LEVEL=debug", "buyer@example.com", "guess", 1},
		{"CATCHER_AUTH=admin:sesame", "admin", "sesame", 2},
		{"CATCHER_AUTH=admin:sesame", "buyer@example.com", "sesame", 1},
		{"CATCHER_AUTH=admin:sesame", "buyer@example.com", "guess", refused},
		{"CATCHER_AUTH=admin:sesame", "admin", "guess", refused},
		{"CATCHER_AUTH=admin:sesame", "anyone", "sesame", refused},
		{"CATCHER_AUTH=admin@example.com:sesame", "admin@example.com", "sesame", 2},
		{"MP_UI_AUTH=admin:sesame tester:barley", "tester", "barley", 2},
		{"MP_UI_AUTH=admin:sesame tester:barley", "tester", "sesame", refused},
		{"MP_UI_AUTH=admin:sesame tester:barley", "buyer@example.com", "guess", refused},
	} {
		t.Run(fmt.Sprint(i, " ", tt.user), func(t *testing.T) {
			setenv(t, tt.setting, "CATCHER_IMAP=127.0.0.1:0", "CATCHER_POP3=127.0.0.1:0")
			c := start(t)
			c.send("Subject: Hi\n\nText", "buyer@example.com")
			c.send("Subject: Hi\n\nText", "reader@example.com")
			wantIMAP, wantPOP3 := fmt.Sprintf("* %d EXISTS", tt.sees), fmt.Sprintf("+OK %d ", tt.sees)
			if tt.sees == refused {
				wantIMAP, wantPOP3 = "a NO [AUTHENTICATIONFAILED]", "-ERR [AUTH]"
			}
			got := c.talk("imap", "a LOGIN "+tt.user+" "+tt.password, "b SELECT INBOX", "c LOGOUT")
			if !strings.Contains(got, wantIMAP) {
				t.Errorf("IMAP said %q, want %q", got, wantIMAP)
			}
			got = c.talk("pop3", "USER "+tt.user, "PASS "+tt.password, "STAT", "QUIT")
			if !strings.Contains(got, wantPOP3) {
				t.Errorf("POP3 said %q, want %q", got, wantPOP3)
			}
			if strings.Contains(c.logs.String(), tt.password) {
				t.Errorf("the log has the password: %s", c.logs)
			}
		})
	}
}

func TestMailboxesTakeXOAUTH2OverTLS(t *testing.T) {
	token := strings.Repeat("t", 2000)
	c := start(t, "--imap=127.0.0.1:0", "--imap-tls", "--pop3=127.0.0.1:0", "--pop3-tls", "--auth=admin:"+token)
	c.send("Subject: Hi\n\nText", "buyer@example.com")
	c.send("Subject: Hi\n\nText", "reader@example.com")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(c.call("GET /v1/certificate", nil, basic("admin:"+token)...).text))
	response := func(token string) string {
		return base64.StdEncoding.EncodeToString([]byte("user=buyer@example.com\x01auth=Bearer " + token + "\x01\x01"))
	}
	for _, tt := range []struct{ flag, commands, want string }{
		{"imap", "a AUTHENTICATE XOAUTH2 " + response(token) + "\nb SELECT INBOX\nc LOGOUT", "* 1 EXISTS"},
		{"imap", "a AUTHENTICATE XOAUTH2\n" + response(token) + "\nb SELECT INBOX\nc LOGOUT", "* 1 EXISTS"},
		{"imap", "a AUTHENTICATE XOAUTH2 " + response("guess") + "\nc LOGOUT", "a NO [AUTHENTICATIONFAILED]"},
		{"pop3", "AUTH XOAUTH2 " + response(token) + "\nSTAT\nQUIT", "+OK 1 "},
		{"pop3", "CAPA\nauth xoauth2\n" + response(token) + "\nQUIT", ".\r\n+ \r\n+OK Auth"},
		{"pop3", "AUTH XOAUTH2 " + response("guess") + "\nQUIT", "-ERR [AUTH]"},
		{"pop3", "AUTH XOAUTH2\n*\nSTAT\nQUIT", "-ERR Not authenticated"},
	} {
		conn, err := tls.Dial("tcp", c.bound(tt.flag).local(), &tls.Config{RootCAs: roots})
		if err != nil {
			t.Fatal(err)
		}
		if got := c.talkOn(conn, strings.Split(tt.commands, "\n")); !strings.Contains(got, tt.want) {
			t.Errorf("%.40q got %q, want %q", tt.commands, got, tt.want)
		}
	}
}

func TestABadVariableWithASecretIsNotRepeated(t *testing.T) {
	for _, variable := range []string{
		"CATCHER_AUTH=sesame", "CATCHER_SMTP_AUTH=:\"sesame\")\n", "CATCHER_WEBHOOK_SECRET=sesame!",
		"CATCHER_RELAY=ftp://user:sesame@example.com",
	} {
		name, _, _ := strings.Cut(variable, "=")
		t.Run(name, func(t *testing.T) {
			setenv(t, variable)
			_, err := parse(&commands{}, &shell.Console{}, nil)
			if err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "sesame") {
				t.Errorf("error = %v", err)
			}
		})
	}
}
