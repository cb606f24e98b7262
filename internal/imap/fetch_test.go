package imap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const forwarded = `From: Shop <shop@example.com>
To: buyer@example.com
Subject: Outer
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: text/plain; charset=utf-8

See below.
--a
Content-Type: message/rfc822
Content-Disposition: attachment; filename=old.eml

Subject: Inner
Content-Type: multipart/alternative; boundary=b

--b

Plain
--b
Content-Type: text/html

<p>Rich</p>
--b--
--a--
`

func TestFetchIsTheSameForAnyLineEnds(t *testing.T) {
	services := servicetest.New(t)
	address, _ := serve(t, services)
	crlf := strings.ReplaceAll(forwarded, "\n", "\r\n")
	for _, raw := range []string{crlf, forwarded, strings.Replace(forwarded, "\n", "\r\n", 7)} {
		envelope := message.Envelope{To: []string{buyer}}
		if _, err := services.Mail.Deliver(envelope, message.Session{}, strings.NewReader(raw)); err != nil {
			t.Fatal(err)
		}
	}
	inner := crlf[strings.Index(crlf, "Subject: Inner"):strings.Index(crlf, "\r\n--a--")]
	const shop = `(("Shop" NIL "shop" "example.com")) `
	c := selected(t, address, buyer)
	for number := 1; number <= 3; number++ {
		for item, want := range map[string]string{
			"RFC822.SIZE": fmt.Sprint(len(crlf)),
			"ENVELOPE":    `(NIL "Outer" ` + shop + shop + shop + `((NIL NIL "buyer" "example.com")) NIL NIL NIL NIL)`,
			"BODY": `(("text" "plain" ("charset" "utf-8") NIL NIL "7bit" 10 0)` +
				`("message" "rfc822" NIL NIL NIL "7bit" ` + fmt.Sprint(len(inner)) +
				` (NIL "Inner" NIL NIL NIL NIL NIL NIL NIL NIL) (("text" "plain" NIL NIL NIL "7bit" 5 0)` +
				`("text" "html" NIL NIL NIL "7bit" 11 0) "alternative") 10) "mixed")`,
		} {
			c.want(fmt.Sprint("FETCH ", number, " ", item), fmt.Sprintf("%d FETCH (%s %s)", number, item, want))
		}
		for section, want := range map[string]string{
			"[]": crlf, "[1]": "See below.", "[2]": inner, "[2.1]": "Plain", "[2.2]": "<p>Rich</p>",
			"[3]": "", "[1.1]": "", "[0]": "",
			"[2.2]<3.4>": "Rich", "[1]<99.4>": "", "[2.2.MIME]": "Content-Type: text/html\r\n\r\n",
			"[2.TEXT]": inner[strings.Index(inner, "--b"):], "[HEADER]": crlf[:strings.Index(crlf, "--a")],
			"[HEADER.FIELDS (subject TO)]":         "To: buyer@example.com\r\nSubject: Outer\r\n\r\n",
			"[2.HEADER.FIELDS.NOT (Content-Type)]": "Subject: Inner\r\n\r\n",
		} {
			got := c.ok(fmt.Sprint("FETCH ", number, " BODY.PEEK", section))
			if !strings.HasSuffix(got, "«"+want+"»)") {
				t.Errorf("mail %d, section %s = %q, want %q", number, section, got, want)
			}
		}
	}
}

func TestFetchOfMalformedMail(t *testing.T) {
	const (
		mbox       = "From shop@example.com Mon Mar  2 10:00:00 2026\nSubject: hi\n\nplain"
		noBoundary = "Content-Type: multipart/mixed\n\nplain"
		noHeader   = "Content-Type: multipart/mixed; boundary=a=b\n\n--a=b\nplain\n--a=b--\n"
	)
	tests := []struct{ mail, item, want string }{
		{mbox, "BODY.PEEK[]", "«" + strings.ReplaceAll(mbox, "\n", "\r\n") + "»"},
		{mbox, "BODY.PEEK[TEXT]", "«plain»"},
		{noBoundary, "BODY", `("text" "plain" NIL NIL NIL "7bit" 5 0)`},
		{noBoundary, "BODY.PEEK[1]", "«plain»"},
		{noHeader, "BODY.PEEK[1]", "«plain»"},
		{"To: Shop, Inc. <a@example.com>\n\n", "ENVELOPE", `(("Shop, Inc." NIL "a" "example.com"))`},
		{"To: root\n\n", "ENVELOPE", `((NIL NIL "root" "MISSING_DOMAIN"))`},
	}
	services := servicetest.New(t)
	address, _ := serve(t, services)
	for _, tt := range tests {
		servicetest.Deliver(t, services, tt.mail, buyer)
	}
	c := selected(t, address, buyer)
	for i, tt := range tests {
		if got := c.ok(fmt.Sprint("FETCH ", i+1, " ", tt.item)); !strings.Contains(got, tt.want) {
			t.Errorf("%q: %s = %q, want %q", tt.mail, tt.item, got, tt.want)
		}
	}
}

// A mail is read in pieces, and with lines of an odd length some piece ends between a CR and its LF.
func TestSizeOfALargeMail(t *testing.T) {
	services := servicetest.New(t)
	address, _ := serve(t, services)
	mail := servicetest.Deliver(t, services, note+strings.Repeat("a\n", 200_000), buyer)
	selected(t, address, buyer).want("FETCH 1 RFC822.SIZE", fmt.Sprintf("1 FETCH (RFC822.SIZE %d)", mail.Size))
}

func TestDeepNestingIsCutShort(t *testing.T) {
	services := servicetest.New(t)
	address, _ := serve(t, services)
	var multiparts strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&multiparts, "Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n", i, i)
	}
	servicetest.Deliver(t, services, multiparts.String(), buyer)
	servicetest.Deliver(t, services, strings.Repeat("Content-Type: message/rfc822\n\n", 20_000), buyer)
	c := selected(t, address, buyer)
	for number, innermost := range map[int]string{1: `("text" "plain"`, 2: `("application" "octet-stream"`} {
		got := c.ok(fmt.Sprint("FETCH ", number, " BODYSTRUCTURE"))
		if len(got) > 10_000 || !strings.Contains(got, innermost) {
			t.Errorf("mail %d has a structure of %d bytes: %.300s", number, len(got), got)
		}
		got = c.ok(fmt.Sprint("FETCH ", number, " BODY.PEEK[1", strings.Repeat(".1", 5000), "]"))
		if !strings.HasSuffix(got, "«»)") {
			t.Errorf("mail %d has a part below its structure", number)
		}
	}
}
