package mailpit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
)

var searchedMails = map[string]string{
	"link": `To: Jane Roe <jane.roe@example.com>
Message-ID: <one@shop.example>
Subject: Order 12, thanks
Content-Type: text/html

<span style="display:none">Preheader words</span>
<p>Hello John, your code (new) is ready</p><a href="https://app.test/verify?a=1&amp;token=abc123">Confirm</a>`,

	"invite": `To: undisclosed-recipients:;
Subject: Invite to the Café
Content-Type: multipart/alternative; boundary=a

--a

Plain only
--a
Content-Type: text/html

<p>Join us</p>
--a
Content-Type: text/calendar

BEGIN:VCALENDAR
--a--`,

	"file": `To: sam+run-ci7@example.org
Subject: Invoice
Content-Type: application/pdf
Content-Disposition: attachment; filename="march.pdf"

PDF`,
}

func TestSearchFindsWhatMailpitFinds(t *testing.T) {
	s := start(t)
	names := map[string]string{}
	for name, mail := range searchedMails {
		names[s.Deliver(mail, "sam+run-ci7@example.org")] = name
	}
	for query, want := range map[string]string{
		"message-id:<one@shop.example>":  "link",
		"to:<jane.roe@example.com>":      "link",
		"to:jane.roe@example.com,":       "link",
		"to:jane_roe":                    "link",
		"to:%@example.com":               "link",
		`subject:"Order%thanks"`:         "link",
		"a=1&token=abc123":               "link",
		"https://app.test/verify":        "link",
		`"Confirm https://app.test"`:     "link",
		`"Hello John your code new"`:     "link",
		`"preheader words"`:              "link",
		`"John code"`:                    "",
		"undisclosed":                    "invite",
		`"has:attachment"`:               "file",
		"-has:attachment":                "invite link",
		`"-subject:Invite"`:              "file link",
		"-token=abc123":                  "file invite",
		"!march.pdf":                     "invite link",
		"tag:run-ci7 invoice":            "file",
		"cafe":                           "invite", // more than Mailpit finds
		"-cafe":                          "file invite link",
		"plain":                          "invite", // Mailpit does not search the text beside an HTML body
		"-plain":                         "file invite link",
		`subject:"a(b[c*\" , to:<> \x00`: "",
	} {
		var got []string
		for _, m := range search(s, query).Messages {
			got = append(got, names[m.ID])
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s finds %q, want %q", query, got, want)
		}
	}
	s.Expect(400, "DELETE /api/v1/search?query=to:%3C%3E", "")

	for _, word := range []string{"abc123", "preheader", "undisclosed"} {
		if got := apitest.JSON[page](s, 200, "GET /v1/messages?q="+word, ""); len(got.Messages) != 0 {
			t.Errorf("catcher's own search finds %q, which no reader sees", word)
		}
	}
}

func TestSmallerPartsOfTheAPI(t *testing.T) {
	s := start(t)
	s.Deliver("Return-Path: <old@example.com>\n"+searchedMails["link"], "jane@example.com")
	if got := s.Expect(200, "GET /api/v1/message/latest/headers", "").Body; strings.Contains(got, "old@") {
		t.Errorf("headers = %s, want the envelope's Return-Path", got)
	}
	embedded := s.Expect(200, "GET /view/latest.html?embed=1", "").Body
	if !strings.Contains(embedded, `token=abc123" target="_blank" rel="noreferrer noopener">Confirm</a>`) {
		t.Errorf("embedded page = %s", embedded)
	}
	s.Deliver(searchedMails["file"], "sam@example.org")
	for route, says := range map[string]string{
		"GET /api/v1/message/latest":             `"PartID":"0"`,
		"GET /api/v1/message/latest/part/0":      "PDF",
		"GET /api/v1/messages?before=2020-01-01": `"messages":[]`,
		"GET /api/v1/messages?before=2999-01-01": `"count":2`,
	} {
		if got := s.Expect(200, route, "").Body; !strings.Contains(got, says) {
			t.Errorf("%s = %s, want %s", route, got, says)
		}
	}
	download := s.Expect(200, "GET /api/v1/message/latest/raw?dl=1", "").Header.Get("Content-Disposition")
	if !strings.HasPrefix(download, "attachment") {
		t.Errorf("Content-Disposition = %q", download)
	}
	if got := s.Expect(200, "DELETE /api/v1/messages", "[]", "Accept: */*").Body; got != "ok" {
		t.Errorf("a delete answered %q", got)
	}
	s.Expect(404, "GET /api/v1/message/latest", "")
}
