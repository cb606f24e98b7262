package smtp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/mail"
)

func TestDialogues(t *testing.T) {
	const (
		receipt = "shop@example.com > buyer@example.com: " + body
		other   = "RCPT TO:<other@example.com>\r\n"
		smuggle = from + other + data + "Smuggled\r\n"
	)
	longLine := strings.Repeat("x", 300_000) + "\r\n"
	tests := []struct {
		name     string
		script   []string
		mails    []string
		warning  string
		attempts []string // the start of each
	}{
		{name: "port probe"},
		{
			name:   "greet and quit",
			script: []string{ehlo, "250", "NOOP\r\n", "250", from, "250", "RSET\r\n", "250", quit, "221"},
		},
		{
			name:   "step by step",
			script: []string{ehlo, "250", from, "250", to, "250", data, "354", body + dot, "250", quit, "221"},
			mails:  []string{receipt},
		},
		{
			name: "two mails in one write",
			script: []string{
				envelope + data + body + dot + "MAIL FROM:<>\r\n" + other + data + dot + quit,
				"250 250 250 354 250 250 250 354 250 221",
			},
			mails: []string{receipt, " > other@example.com: "},
		},
		{
			name: "usual parameters",
			script: []string{
				"helo app\r\nmail from:<shop@example.com> size=40 BODY=8BITMIME SMTPUTF8 AUTH=<> RET=HDRS\r\n" +
					"rcpt to:<\"köpare 1\"@example.com> NOTIFY=NEVER\r\ndata\r\n" + body + dot,
				"250 250 250 354 250",
			},
			mails: []string{`shop@example.com > "köpare 1"@example.com: ` + body},
		},
		{
			name:   "a very long line",
			script: []string{envelope + data + longLine + dot, "250 250 250 354 250"},
			mails:  []string{"shop@example.com > buyer@example.com: " + longLine},
		},
		{
			name: "no mix of line ends smuggles a mail",
			script: []string{
				envelope + data + "a\n.\n" + smuggle + "b\n.\r\n" + smuggle + ".\n" + smuggle + "c\r.\r\n" + smuggle + dot,
				"250 250 250 354 250",
			},
			mails: []string{
				"shop@example.com > buyer@example.com: a\n.\n" + smuggle + "b\n.\r\n" + smuggle +
					".\n" + smuggle + "c\r.\r\n" + smuggle,
			},
		},
		{
			name: "chunks are joined untouched",
			script: []string{
				envelope + bdat("a\r\n..", ""),
				"250 250 250 250",
				"NOOP\r\n" + bdat("", "") + bdat("\r\n.\r\n", " last"),
				"250 250 250",
				from + to + data + body + dot,
				"250 250 354 250",
			},
			mails: []string{"shop@example.com > buyer@example.com: a\r\n..\r\n.\r\n", receipt},
		},
		{
			name: "unknown commands do not end the connection",
			script: []string{
				strings.Repeat("XFORWARD ADDR=192.0.2.1\r\n\r\n", 3),
				"500 500 500 500 500 500",
				envelope + data + body + dot,
				"250 250 250 354 250",
			},
			mails: []string{receipt},
		},

		{
			name: "addresses that go-smtp cannot read are kept as sent",
			script: []string{
				ehlo + "MAIL FROM:<root>\r\nRCPT TO:<a@b c>\r\nRCPT TO:<b@no-domain.invalid>\r\n" + data + dot,
				"250 250 250 250 354 250",
			},
			mails:   []string{"root > a@b c,b@no-domain.invalid: "},
			warning: "has no domain",
		},
		{
			name: "parameters that go-smtp refuses",
			script: []string{
				ehlo + "MAIL FROM:<shop@example.com> BODY=BINARYMIME X-A=1=2\r\n" + to + data + body + dot,
				"250 250 250 354 250",
			},
			mails:   []string{receipt},
			warning: "X-A=1=2",
		},
		{
			name:     "AUTH without a mechanism",
			script:   []string{"AUTH\r\n" + from + to + data + body + dot, "501 250 250 354 250"},
			mails:    []string{receipt},
			warning:  "before EHLO",
			attempts: []string{"501 : 501 5.5.2"},
		},
		{
			name:    "no greeting",
			script:  []string{from + to + data + body + dot, "250 250 354 250"},
			mails:   []string{receipt},
			warning: "before EHLO",
		},
		{
			name:    "greeting without a name",
			script:  []string{"HELO\r\n" + from + to + data + body + dot, "250 250 250 354 250"},
			mails:   []string{receipt},
			warning: "without a host name",
		},
		{
			name:    "commands with bare LF",
			script:  []string{strings.ReplaceAll(envelope+data, "\r", "") + body + dot, "250 250 250 354 250"},
			mails:   []string{receipt},
			warning: "bare LF",
		},
		{
			name: "display name",
			script: []string{
				ehlo + from + "RCPT TO:<Buyer <buyer@example.com>>\r\n" + data + body + dot,
				"250 250 250 354 250",
			},
			mails:   []string{receipt},
			warning: "should read",
		},
		{
			name:   "UTF-8 unannounced",
			script: []string{ehlo + from + "RCPT TO:<köpare@example.com>\r\n" + data + dot, "250 250 250 354 250"},
			mails:  []string{"shop@example.com > köpare@example.com: "}, warning: "SMTPUTF8",
		},

		{
			name:   "second MAIL",
			script: []string{ehlo + from + other + from + to + data + body + dot, "250 250 250 250 250 354 250"},
			mails:  []string{receipt}, warning: "RSET first",
			attempts: []string{"0 other@example.com: the sender sent MAIL before"},
		},
		{
			name:     "second EHLO",
			script:   []string{envelope + ehlo + data, "250 250 250 250 503"},
			attempts: []string{"0 buyer@example.com: the sender sent EHLO", "503 : 503 5.5.1"},
		},
		{
			name:     "QUIT before DATA",
			script:   []string{envelope + quit, "250 250 250 221"},
			attempts: []string{"0 buyer@example.com: the sender sent QUIT"},
		},
		{
			name:     "RCPT before MAIL",
			script:   []string{ehlo + to + data, "250 503 503"},
			attempts: []string{"503 buyer@example.com: 503 5.5.1 Send MAIL first"},
		},
		{
			name: "a header in an address",
			script: []string{
				envelope + "RCPT TO:<a@example.com\rX-Injected: 1>\r\n" + data + body + dot,
				"250 250 250 501 354 250",
			},
			mails:    []string{receipt},
			attempts: []string{"501 a@example.com\uFFFDX-Injected: 1: 501"},
		},
		{
			name:     "hang-up inside DATA",
			script:   []string{envelope + data + "abc\r\n.\r", "250 250 250 354"},
			attempts: []string{"0 buyer@example.com: the sender hung up after 5 bytes of content, before CRLF.CRLF"},
		},
		{
			name:     "hang-up inside the last chunk",
			script:   []string{envelope + "BDAT 100 LAST\r\nabc", "250 250 250"},
			attempts: []string{"0 buyer@example.com: the sender hung up after 3 bytes"},
		},
		{
			name:     "hang-up between chunks",
			script:   []string{envelope + bdat("abc", ""), "250 250 250 250"},
			attempts: []string{"0 buyer@example.com: the sender hung up after 3 bytes"},
		},
		{
			name: "RSET between chunks",
			script: []string{
				ehlo + from + other + bdat("abc", "") + "RSET\r\n" + from + to + bdat(body, " LAST"),
				"250 250 250 250 250 250 250 250",
			},
			mails:    []string{receipt},
			attempts: []string{"0 other@example.com: the sender sent another command after 3 bytes"},
		},
		{
			name:     "a refused chunk is not run",
			script:   []string{ehlo + bdat(smuggle+dot, " LAST") + quit, "250 503 221"},
			attempts: []string{"503 : "},
		},
		{
			name:     "a chunk of unknown size",
			script:   []string{envelope + "BDAT -1\r\n" + smuggle + dot, "250 250 250 501"},
			attempts: []string{"501 buyer@example.com: "},
		},
		{
			name:     "a later chunk of unknown size",
			script:   []string{envelope + bdat("a", "") + "BDAT\r\n" + quit, "250 250 250 250 501"},
			attempts: []string{"501 buyer@example.com: "},
		},
		{
			name:     "an endless command",
			script:   []string{envelope + "RCPT TO:<" + longLine + quit, "250 250 250 500"},
			attempts: []string{"500 buyer@example.com: 500 5.5.2 The command line is too long"},
		},
		{
			name:     "endless nonsense",
			script:   []string{strings.Repeat("?\r\n", 30), strings.Repeat("500 ", 20)},
			attempts: []string{"500 : 500 5.5.2 Too many"},
		},
		{
			name:     "an HTTP request",
			script:   []string{"POST / HTTP/1.1\r\n\r\n" + envelope + data + body + dot, "500"},
			attempts: []string{"500 : 500 5.5.2 This port speaks SMTP"},
		},
		{
			name:     "STARTTLS on the plain port",
			script:   []string{ehlo + "STARTTLS\r\n", "250 502"},
			attempts: []string{"502 : 502 5.5.1 This port has no STARTTLS"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			srv := start(t, setup{})
			c := srv.dial(t)
			c.play(tt.script...)
			c.hangUp()

			var mails, warnings []string
			for _, m := range srv.mails(t) {
				mails = append(mails, fmt.Sprintf("%s > %s: %s", m.envelope.From, strings.Join(m.envelope.To, ","), m.raw))
				warnings = append(warnings, m.session.Warnings...)
			}
			if !slices.Equal(mails, tt.mails) {
				t.Errorf("mails = %.300q, want %.300q", mails, tt.mails)
			}
			if (len(warnings) > 0) != (tt.warning != "") || !strings.Contains(strings.Join(warnings, "\n"), tt.warning) {
				t.Errorf("warnings = %q, want %q", warnings, tt.warning)
			}
			srv.wantAttempts(t, tt.attempts...)
		})
	}
}

func TestMailTooLarge(t *testing.T) {
	const limit = 1000
	full, huge := strings.Repeat("x", limit-2)+"\r\n", strings.Repeat("x", 3<<20)+"\r\n"
	for name, script := range map[string][]string{
		"announced":          {"MAIL FROM:<shop@example.com> SIZE=1001\r\n" + to + data, "250 552 552"},
		"announced as vast":  {"MAIL FROM:<shop@example.com> SIZE=99999999999999999999\r\n" + to + data, "250 552 552"},
		"DATA one byte over": {from + to + data + "x" + full + dot, "250 250 354 552"},
		"DATA of one line":   {from + to + data + huge + quit + dot, "250 250 354 552"},
		"one chunk":          {from + to + bdat(huge+quit, " LAST"), "250 250 552"},
		"pipelined chunks":   {from + to + bdat(full, "") + bdat(quit, "") + bdat(quit, " LAST"), "250 250 250 552 552"},
	} {
		t.Run(name, func(t *testing.T) {
			srv := start(t, setup{maxSize: limit})
			c := srv.dial(t)
			if offers := c.play(ehlo, "250"); !strings.HasSuffix(offers, "\nSIZE 1000") {
				t.Errorf("EHLO offers %q, want the size limit", offers)
			}
			if text := c.play(script...); !strings.Contains(text, "--max-size") {
				t.Errorf("the refusal %q does not name the flag", text)
			}
			c.play("RSET\r\n"+from+to+data+full+dot+from+to+bdat(full, " LAST"), "250 250 250 354 250 250 250 250")
			if mails := srv.mails(t); len(mails) != 2 || mails[0].raw != full || mails[1].raw != full {
				t.Errorf("want only the two mails of exactly the limit, got %d", len(mails))
			}
			srv.wantAttempts(t, "552 buyer@example.com: 552 5.3.4")
		})
	}
}

func TestRecipientLimit(t *testing.T) {
	srv := start(t, setup{})
	c := srv.dial(t)
	c.play(ehlo+from, "250 250")
	for i := range mail.MaxRecipients {
		c.play(fmt.Sprintf("RCPT TO:<reader%d@example.com>\r\n", i), "250")
	}
	c.play(to, "452", data+body+dot, "354 250")

	m := srv.onlyMail(t)
	if len(m.envelope.To) != mail.MaxRecipients || len(m.session.Warnings) != 1 {
		t.Errorf("%d recipients, warnings %q", len(m.envelope.To), m.session.Warnings)
	}
	got := m.session.Transcript
	if len(got) > 10_000 || strings.Count(got, "left out") != 1 ||
		!strings.Contains(got, "C: MAIL") || !strings.Contains(got, "C: DATA") {
		t.Errorf("want a short transcript with its start and end, got %s", got)
	}
	srv.wantAttempts(t, "452 buyer@example.com: 452 4.5.3")
}

func TestTranscriptShowsARewrittenLineAsSent(t *testing.T) {
	srv := start(t, setup{})
	srv.dial(t).play("MAIL FROM:Shop <root> X-A=1\r\n"+to+data+dot, "250 250 354 250")

	const want = "S: 220 catcher ESMTP Service Ready\nC: MAIL FROM:Shop <root> X-A=1\nS: 250 2.1.0 Sender ok\n"
	if got := srv.onlyMail(t).session.Transcript; !strings.HasPrefix(got, want) {
		t.Errorf("transcript:\n%s\nwant it to start with:\n%s", got, want)
	}
}

func TestSessionHasTheOpeningAndItsOwnTransaction(t *testing.T) {
	srv := start(t, setup{})
	c := srv.dial(t)
	c.play("HELO app.example.com\r\nAUTH LOGIN\r\n"+b64("shop")+b64("secret"), "250 334 334 235")
	c.play("MAIL FROM: first@example.com\r\n"+to+data+body+dot+"NOOP\r\n", "250 250 354 250 250")
	queued := c.play(from+to+data+body+dot, "250 250 354 250")

	m := srv.mails(t)[1]
	if !strings.HasSuffix(queued, "queued as "+m.id) {
		t.Errorf("the reply %q does not end with the ID %s", queued, m.id)
	}
	s := m.session
	if s.Via != "smtp" || s.Remote != c.conn.LocalAddr().String() || s.Helo != "app.example.com" ||
		s.User != "shop" || s.TLS != "" || len(s.Warnings) > 0 {
		t.Errorf("session = %+v", s)
	}
	const want = `S: 220 catcher ESMTP Service Ready
C: HELO app.example.com
S: 250 2.0.0 Hello app.example.com
C: AUTH LOGIN
S: 334 VXNlcm5hbWU6
C: [credentials hidden]
S: 334 UGFzc3dvcmQ6
C: [credentials hidden]
S: 235 2.7.0 Authenticated
C: MAIL FROM:<shop@example.com>
S: 250 2.1.0 Sender ok
C: RCPT TO:<buyer@example.com>
S: 250 2.1.5 Recipient ok
C: DATA
S: 354 Go ahead. End your data with <CR><LF>.<CR><LF>
C: [32 bytes]
`
	if m.session.Transcript != want {
		t.Errorf("transcript:\n%s\nwant:\n%s", m.session.Transcript, want)
	}
}
