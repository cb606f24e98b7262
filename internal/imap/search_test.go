package imap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

const forwardedMail = `To: undisclosed-recipients:;
Subject: Forwarded
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: text/html

<a href="https://app.test/verify?token=zz9">Confirm</a>
--a
Content-Type: message/rfc822

Subject: Original

Parcel shipped
--a--`

func TestSearchSeesLinksAttachedMailAndGroups(t *testing.T) {
	services := servicetest.New(t)
	servicetest.Deliver(t, services, forwardedMail, "reader@example.com")
	address, _ := serve(t, services)
	c := selected(t, address, "reader@example.com")
	for command, want := range map[string]string{
		`SEARCH BODY "token=zz9"`:      "SEARCH 1",
		`SEARCH TEXT "token=zz9"`:      "SEARCH 1",
		`SEARCH BODY "parcel shipped"`: "SEARCH 1",
		`SEARCH NOT BODY undisclosed`:  "SEARCH 1",
		`SEARCH HEADER To undisclosed`: "SEARCH 1",
		`FETCH 1 ENVELOPE`:             `((NIL NIL "undisclosed-recipients" NIL) (NIL NIL NIL NIL))`,
	} {
		if got := c.ok(command); !strings.Contains(got, want) {
			t.Errorf("%s = %s, want %s", command, got, want)
		}
	}
}

func TestUTF8AcceptIsNotOffered(t *testing.T) {
	address, _ := serve(t, servicetest.New(t))
	c := dial(t, address)
	fmt.Fprint(c, "a LOGIN reader any\r\nb CAPABILITY\r\n")
	for range 2 {
		if got := c.reply(); !strings.Contains(got, " IDLE") || strings.Contains(got, "UTF8") {
			t.Errorf("capabilities = %s", got)
		}
	}
}
