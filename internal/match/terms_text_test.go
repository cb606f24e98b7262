package match

import (
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

func TestAboutReadsPastAStubTextBody(t *testing.T) {
	parsed := message.Parse([]byte("Content-Type: multipart/alternative; boundary=b\r\n\r\n" +
		"--b\r\nContent-Type: text/plain\r\n\r\nThis mail needs HTML.\r\n" +
		"--b\r\nContent-Type: text/html\r\n\r\n<p>Reset your password</p>\r\n--b--\r\n"))
	for description, want := range map[string]bool{"password reset email": true, "the invoice": false} {
		term, err := About(description)
		if err != nil {
			t.Fatal(err)
		}
		if got := term.Holds(NewMail(&message.Summary{}, oneMail{parsed})); got != want {
			t.Errorf("about %q = %v, want %v", description, got, want)
		}
	}
}
