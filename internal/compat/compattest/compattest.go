// Package compattest has what the tests of Mailpit's and MailHog's APIs share.
package compattest

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
)

// MultipartMail has a folded, encoded subject, two bodies and an attachment.
const MultipartMail = `From: Shop <shop@example.com>
To: Reader <reader@example.com>
SUBJECT: =?utf-8?q?Caf=C3=A9?=
 order
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: multipart/alternative; boundary=b

--b

Plain
--b
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable

<a href=3D"https://example.com/t0ken">Caf=C3=A9</a>
--b--
--a
Content-Disposition: attachment; filename=note.txt
Content-Transfer-Encoding: base64

c2V2ZW4=
--a--
`

// ExpectNoChange sends a request in which ID stands for id. It checks the answer's status and text, and that the mail
// is still there and unread.
func ExpectNoChange(t testing.TB, s *apitest.Server, id, route, body string, status int, says string) {
	t.Helper()
	got := s.Do(strings.Replace(route, "/ID", "/"+id, 1), strings.Replace(body, `"ID"`, `"`+id+`"`, 1))
	if got.Status != status || !strings.Contains(got.Body, says) {
		t.Errorf("%s %s = %d %s, want %d %s", route, body, got.Status, got.Body, status, says)
	}
	if unread := s.Expect(200, "GET /v1/messages?q=is:unread", "").Body; !strings.Contains(unread, id) {
		t.Fatalf("%s %s deleted the mail or marked it as read", route, body)
	}
}
