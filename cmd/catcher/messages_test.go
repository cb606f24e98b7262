package main

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

const invoiceMail = "From: =?utf-8?q?Cr=C3=A8me_Billing?= <billing@example.com>\nTo: buyer@example.com\nSubject: =?utf-8?b?0KHRh9GR0YI=?= Invoice 17\n" +
	"X-Kind: Billing\nX-Tags: paid\nContent-Type: multipart/mixed; boundary=b\n\n" +
	"--b\nContent-Type: text/html; charset=utf-8\n\n<p>Your <b>café</b>\n   order 请查收发票</p><script>hidden()</script>\n" +
	"--b\nContent-Type: application/pdf; name=\"../Q3 report.pdf\"\nContent-Transfer-Encoding: base64\n\nJVBERi0A/w==\n--b--\n"

const signInMail = "From: app@example.com\nSubject: Sign in [run:ci-1]\n\nYour sign-in code is 482913.\n\n" +
	"Or sign in here: https://app.example.com/magic?token=abc\n"

func (c *catcher) subjects(query string) (subjects []string) {
	c.t.Helper()
	for _, m := range c.must(200, "GET /v1/messages?"+query, nil)["messages"].([]any) {
		subjects = append(subjects, m.(object)["subject"].(string))
	}
	return subjects
}

func (c *catcher) newest() string {
	c.t.Helper()
	return c.must(200, "GET /v1/messages?limit=1", nil)["messages"].([]any)[0].(object)["id"].(string)
}

func TestEveryFilterFieldThroughEveryRoute(t *testing.T) {
	c := start(t)
	cursor := c.must(200, "GET /v1/cursor", nil)["cursor"].(string)
	c.send(signInMail, "reader@example.com")
	for range 70 { // enough that a search goes through the index
		c.send("Subject: Filler\n\nNothing here", "abuyer@example.com")
	}
	c.send(invoiceMail, "buyer@example.com", "Archive@Example.org")
	const invoice, signIn = "Счёт Invoice 17", "Sign in [run:ci-1]"
	for _, tt := range []struct{ field, value, want string }{
		{"to", "BUYER@example.com", invoice}, {"to", "archive@example.org", invoice}, {"to", "*@example.org", invoice},
		{"to", "uyer@example.com", ""}, {"run", "CI-1", signIn}, {"from", "CRÈME", invoice}, {"subject", "сЧЁт", invoice},
		{"subject", "счет", ""}, {"subjectRegex", `invoice \d+$`, invoice}, {"bodyIncludes", "your CAFÉ order", invoice},
		{"bodyIncludes", "hidden", ""}, {"attachment", "q3 report", invoice}, {"header", "x-kind", invoice},
		{"header", "X-Kind: billing", invoice}, {"header", "X-Kind: bill", ""}, {"about", "the invoice", invoice},
		{"about", "password reset email", ""}, {"q", "afe rde", invoice}, {"q", "发票", invoice}, {"q", "счет", invoice},
		{"q", `"sign-in code" -invoice`, signIn}, {"q", "has:code", signIn},
		{"q", "has:attachment tag:PAID is:unread", invoice},
		{"q", `' OR 1=1 -- "*" NEAR(`, ""},
	} {
		listed := strings.Join(c.subjects(url.Values{tt.field: {tt.value}}.Encode()), ", ")
		claimed := c.call("POST /v1/claims", object{tt.field: tt.value, "after": cursor, "waitMs": 0}).json()
		subject, _ := claimed["subject"].(string)
		if id, ok := claimed["claimId"].(string); ok {
			c.must(204, "DELETE /v1/claims/"+id, nil)
		}
		none := c.call("POST /v1/expectations", object{tt.field: tt.value, "after": cursor, "waitMs": 0, "count": 0})
		if listed != tt.want || subject != tt.want || (none.status == 200) != (tt.want == "") {
			t.Errorf("%s=%s listed %q, claimed %q, expected none: %d; want %q", tt.field, tt.value, listed, subject,
				none.status, tt.want)
		}
	}
}

func TestAWholeMessageAndItsParts(t *testing.T) {
	c := start(t)
	c.send(invoiceMail, "buyer@example.com", "Archive@Example.org")
	path := "/v1/messages/" + c.newest()
	whole := c.must(200, "GET "+path, nil)
	got := fmt.Sprint(whole["from"], whole["envelope"], whole["code"], whole["warnings"], whole["read"],
		whole["session"].(object)["helo"])
	if want := "map[address:billing@example.com name:Crème Billing] map[from:app@example.com to:[buyer@example.com Archive@Example.org]] <nil> [] falselocalhost"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	part := c.call("GET "+whole["attachments"].([]any)[0].(object)["url"].(string), nil)
	if part.text != "%PDF-\x00\xff" ||
		part.header.Get("Content-Disposition") != `attachment; filename="Q3 report.pdf"` {
		t.Errorf("part: %q, %v", part.text, part.header)
	}
	for view, want := range map[string]string{
		"/raw": strings.ReplaceAll(invoiceMail, "\n", "\r\n"), "/text": "Your café order", "/html": "<b>café</b>",
		"/summary": "report.pdf (application/pdf, 7 bytes)",
	} {
		got := c.call("GET "+path+view, nil)
		if !strings.Contains(got.text, want) ||
			!strings.HasPrefix(got.header.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s: %q, %v", view, got.text, got.header)
		}
	}
	changed := c.must(200, "PATCH "+path, object{"read": true, "tags": []string{" two\nwords ", "TWO WORDS"}})
	got = fmt.Sprint(changed["read"], changed["tags"], c.must(200, "GET /v1/tags", nil))
	if got != "true [two words] map[tags:[map[count:1 name:two words]]]" {
		t.Errorf("after the change: %s", got)
	}
	c.must(204, "DELETE "+path, nil)
	c.must(404, "GET "+path+"/raw", nil)
}

func TestPagingHasNoGapOrRepeat(t *testing.T) {
	c := start(t)
	cursor := c.must(200, "GET /v1/cursor", nil)["cursor"].(string)
	var want []string
	for i := range 7 {
		want = append(want, fmt.Sprint("mail ", i))
		c.send("Subject: "+want[i]+"\n\n", "reader@example.com")
		c.send("Subject: other\n\n", "other@example.com")
	}
	for _, direction := range []string{"after", "before"} {
		var got []string
		for {
			page := c.must(200, "GET /v1/messages?to=reader@example.com&limit=3&"+direction+"="+cursor, nil)
			messages := page["messages"].([]any)
			if len(messages) == 0 {
				break
			}
			for _, m := range messages {
				got, cursor = append(got, m.(object)["subject"].(string)), m.(object)["cursor"].(string)
			}
			if direction == "after" {
				cursor = page["cursor"].(string)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("paging with %s gave %v", direction, got)
		}
		slices.Reverse(want)
		cursor = c.must(200, "GET /v1/cursor", nil)["cursor"].(string)
	}
}

func TestAListWaitsForMatchingMail(t *testing.T) {
	c := start(t)
	c.meanwhile(func() {
		c.send("Subject: other\n\n", "other@example.com")
		c.send(signInMail, "reader+a@example.com")
	})
	if got := c.subjects("to=reader+a@example.com&waitMs=60000"); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestDeliverAndDeleteOverHTTP(t *testing.T) {
	c := start(t, "--max-size=2kB")
	stored := c.must(201, "POST /v1/messages", "Bcc: hidden@example.com\n"+invoiceMail, "Content-Type",
		"message/rfc822")
	other := c.must(201, "POST /v1/messages?to=a+b@example.com,c@example.com&from=d@example.com", signInMail)
	got := fmt.Sprint(stored["envelope"], other["envelope"], other["code"])
	if got != "map[from:billing@example.com to:[buyer@example.com hidden@example.com]] map[from:d@example.com to:[a+b@example.com c@example.com]]482913" {
		t.Errorf("got %s", got)
	}
	c.must(413, "POST /v1/messages", strings.Repeat("x", 2001))
	if deleted := c.must(200, "DELETE /v1/messages?run=ci-1", nil)["deleted"]; deleted != 1.0 ||
		len(c.subjects("")) != 1 {
		t.Errorf("deleted %v", deleted)
	}
	c.must(200, "DELETE /v1/messages?all=true", nil)
	if len(c.subjects("")) != 0 {
		t.Error("mail is left")
	}
}

func TestTheEventSocketFiltersAndResumes(t *testing.T) {
	c := start(t)
	dial := func(query string) func() object {
		conn, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(c.url, "http")+"/v1/events?"+query, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return func() (frame object) {
			_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
			if err := conn.ReadJSON(&frame); err != nil {
				t.Fatal(err)
			}
			return frame
		}
	}
	c.send("Subject: before\n\n", "reader@example.com")
	next := dial("to=reader@example.com")
	c.send("Subject: other\n\n", "other@example.com")
	c.send("Subject: first\n\n", "reader@example.com")
	first := next()["message"].(object)
	for i := range 120 {
		c.send(fmt.Sprintf("Subject: %d\n\n", i), "reader@example.com")
	}
	next = dial("to=reader@example.com&changes=true&after=" + first["cursor"].(string))
	for i := range 120 {
		if got := next()["message"].(object)["subject"]; first["subject"] != "first" || got != fmt.Sprint(i) {
			t.Fatalf("after %v, frame %d is %v", first["subject"], i, got)
		}
	}
	c.must(204, "DELETE /v1/messages/"+first["id"].(string), nil)
	if got := fmt.Sprint(next()); got != fmt.Sprintf("map[ids:[%s] type:deleted]", first["id"]) {
		t.Errorf("got %s", got)
	}
}
