package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/shell"
)

func TestSendmail(t *testing.T) {
	const (
		mail = "To: Reader <reader@example.com>\nBCC: audit@example.com,\n archive@example.com\nCc: buyer@example.com\n\nBcc: text\n.\nend"
		all  = "[reader@example.com buyer@example.com audit@example.com archive@example.com]"
	)
	whole := strings.ReplaceAll(mail+"\n", "\n", "\r\n")
	noBcc := strings.Replace(whole, "BCC: audit@example.com,\r\n archive@example.com\r\n", "", 1)
	c := start(t)
	server := c.bound("smtp").local()
	setenv(t, "MH_SENDMAIL_SMTP_ADDR="+server, "MP_SENDMAIL_FROM=default@example.com")
	for _, tt := range []struct{ args, stdin, from, to, raw string }{
		{"", mail, "default@example.com", all, noBcc},
		{"-t -i", whole, "default@example.com", all, noBcc},
		{"-oi -t -fapp@example.com", mail, "app@example.com", all, noBcc},
		{"-ti -odb -F Shop -B 8BITMIME -v -f <> -S " + server, mail, "", all, noBcc},
		{"-i -f app@example.com one@example.com", mail, "app@example.com", "[one@example.com]", whole},
		{"-o one@example.com,two@example.com root --from=app@example.com", mail, "app@example.com",
			"[one@example.com two@example.com root]", whole},
		{"--smtp-addr=" + server + " -- -f@example.com", mail, "default@example.com", "[-f@example.com]", whole},
		{"-- -q@example.com", mail, "default@example.com", "[-q@example.com]", whole},
		{
			"-bs", "HELO app\nMAIL FROM:<app@example.com>\r\nRCPT TO:<one@example.com>\nDATA\nSubject: Hi\n\n..\n.\nQUIT\n",
			"app@example.com", "[one@example.com]", "Subject: Hi\r\n\r\n.\r\n",
		},
	} {
		t.Run(tt.args, func(t *testing.T) {
			c.must(200, "DELETE /api/v1/messages", nil)
			var said bytes.Buffer
			argv := append([]string{"/usr/sbin/sendmail"}, strings.Fields(tt.args)...)
			code := run(&shell.Console{Stdin: strings.NewReader(tt.stdin), Stdout: &said, Stderr: &said},
				arguments(argv))
			if code != 0 {
				t.Fatalf("exit %d: %s", code, &said)
			}
			envelope := c.must(200, "GET /v1/messages", nil)["messages"].([]any)[0].(object)["envelope"].(object)
			if envelope["from"] != tt.from || fmt.Sprint(envelope["to"]) != tt.to {
				t.Errorf("envelope %v, want %s %s", envelope, tt.from, tt.to)
			}
			if raw := c.call("GET /api/v1/message/latest/raw", nil).text; raw != tt.raw {
				t.Errorf("stored %q, want %q", raw, tt.raw)
			}
		})
	}
}

func TestSendmailFailures(t *testing.T) {
	c := start(t, "--max-size=100")
	c.must(201, "POST /v1/faults", object{"to": "busy@example.com", "reply": 451})
	setenv(t, "CATCHER_SMTP="+c.bound("smtp").local(), "MP_SENDMAIL_SMTP_ADDR=", "MH_SENDMAIL_SMTP_ADDR=")
	for _, tt := range []struct {
		arg, stdin, says string
		code             int
	}{
		{"-bp", "", "-bp", 64},
		{"-Z", "", "'Z'", 64},
		{"-t", "Subject: Hi\n\nText", "no recipient", 65},
		{"reader@example.com", strings.Repeat("long ", 100), "552", 69},
		{"busy@example.com", "Text", "451", 75},
	} {
		var said bytes.Buffer
		code := run(&shell.Console{Stdin: strings.NewReader(tt.stdin), Stderr: &said}, []string{"sendmail", tt.arg})
		if code != tt.code || !strings.Contains(said.String(), tt.says) {
			t.Errorf("%s: exit %d, %q; want %d, %q", tt.arg, code, &said, tt.code, tt.says)
		}
	}
	if stored, _ := c.services.Mail.Counts(); stored != 0 {
		t.Errorf("%d mails were stored", stored)
	}
}
