package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// startUpstream starts a second catcher to stand for a real server, and returns the flag that trusts it.
func startUpstream(t *testing.T) (upstream *catcher, trust string) {
	t.Helper()
	upstream = start(t, "--starttls=127.0.0.1:0", "--smtps=127.0.0.1:0")
	file := fileWith(t, upstream.call("GET /v1/certificate", nil).text)
	return upstream, "--relay-ca=" + file
}

// upload stores a mail byte for byte and returns its path.
func (c *catcher) upload(mail, to string) string {
	c.t.Helper()
	return "/v1/messages/" + c.must(201, "POST /v1/messages?from=app@example.com&to="+to, mail)["id"].(string)
}

// newestPath returns the path of the latest mail.
func (c *catcher) newestPath() string {
	c.t.Helper()
	return "/v1/messages/" + c.must(200, "GET /v1/messages", nil)["messages"].([]any)[0].(object)["id"].(string)
}

func TestReleaseOverEachTransport(t *testing.T) {
	upstream, trust := startUpstream(t)
	for _, tt := range []struct {
		scheme, port string
		encrypted    bool
	}{{"smtp", "smtp", false}, {"smtp", "starttls", true}, {"smtps", "smtps", true}} {
		t.Run(tt.port, func(t *testing.T) {
			c := start(t, trust, "--relay-allow=*@example.com",
				fmt.Sprintf("--relay=%s://ops%%40example.com:s3cr%%2Ft@%s", tt.scheme, upstream.bound(tt.port)))
			got := c.must(200,
				"POST "+c.upload("Subject: Hi\r\n\r\nHello\r\n", "reader@example.com,buyer@example.org")+"/release",
				nil)
			if fmt.Sprint(got["to"], got["skipped"]) != "[reader@example.com] [buyer@example.org]" {
				t.Errorf("release = %v", got)
			}
			mail := upstream.must(200, "GET "+upstream.newestPath(), nil)
			session := mail["session"].(object)
			if session["user"] != "ops@example.com" || (session["tls"] != "") != tt.encrypted ||
				fmt.Sprint(mail["envelope"]) != "map[from:app@example.com to:[reader@example.com]]" {
				t.Errorf("the upstream got %v over %v", mail["envelope"], session)
			}
			if strings.Contains(c.logs.String(), "s3cr") {
				t.Errorf("the log has the password: %s", c.logs)
			}
		})
	}
}

func TestReleaseKeepsTheBytes(t *testing.T) {
	upstream := start(t)
	c := start(t, "--relay="+string(upstream.bound("smtp")), "--relay-allow=reader@example.com")
	const untouched = "subject:  Gr\xfc\xdfe \r\nX-Bcc: kept\r\n\r\n.\r\n..two\r\nBcc: in the body\r\n\r\n"
	for _, tt := range []struct{ name, stored, want string }{
		{"as it came", untouched, untouched},
		{"Bcc, folded and twice", "BCC : a@example.com,\r\n\tb@example.com\r\nSubject: x\r\nResent-Bcc: c@example.com\r\n\r\n body\r\n", "Subject: x\r\n\r\n body\r\n"},
		{"bare line ends", "Subject: x\nBcc: a@example.com\n\none\n.\ntwo\r.\rthree\r\r\n",
			"Subject: x\r\n\r\none\r\n.\r\ntwo\r\n.\r\nthree\r\n"},
		{"from a mailbox file", "From app@example.com Sat Jan  2 2027\r\nSubject: x\r\n\r\nbody\r\n",
			"Subject: x\r\n\r\nbody\r\n"},
	} {
		c.must(200, "POST "+c.upload(tt.stored, "other@example.com")+"/release", object{"to": "Reader@Example.com"})
		raw := upstream.call("GET "+upstream.newestPath()+"/raw", nil).text
		if mark := regexp.MustCompile(`^X-Catcher-Loop: \w+\r\n`).FindString(raw); mark == "" || raw != mark+tt.want {
			t.Errorf("%s: the upstream got %q, want the loop header and %q", tt.name, raw, tt.want)
		}
	}
}

func TestReleaseRefusals(t *testing.T) {
	upstream, trust := startUpstream(t)
	upstream.must(201, "POST /v1/faults", object{"to": "gone@example.com", "reply": 550})
	server, allow := "--relay=smtp://"+string(upstream.bound("starttls")), "--relay-allow=*@example.com"
	for _, tt := range []struct {
		name   string
		flags  []string
		to     []string
		status int
		want   string
	}{
		{"no relay", nil, nil, 409, "--relay"},
		{"no own recipient is allowed", []string{server, allow, trust}, nil, 403, "buyer@example.org"},
		{"one named recipient is not", []string{server, allow, trust}, []string{"reader@example.com", "x@example.net"},
			403, "x@example.net"},
		{"the server refuses one", []string{server, allow, trust}, []string{"reader@example.com", "gone@example.com"},
			502, "gone@example.com: 550"},
		{"unknown certificate", []string{server, allow}, []string{"reader@example.com"}, 502, "--relay-ca"},
		{"unknown certificate, implicit TLS", []string{"--relay=smtps://" + string(upstream.bound("smtps")), allow},
			[]string{"reader@example.com"}, 502, "--relay-ca"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := start(t, tt.flags...)
			got := c.must(tt.status, "POST "+c.upload("Subject: Hi\r\n\r\n", "buyer@example.org")+"/release",
				object{"to": append([]string{}, tt.to...)})
			if stored, _ := upstream.services.Mail.Counts(); stored != 0 || !strings.Contains(got["detail"].(string), tt.want) {
				t.Errorf("the upstream has %d mails after %v; want none, and a detail with %q", stored, got, tt.want)
			}
		})
	}
}
