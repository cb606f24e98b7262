package match

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"github.com/catcher-mail/catcher/internal/message"
)

// textless is a source that keeps no search text.
type textless string

func (s textless) ReadHead(*message.Summary) (message.Head, error) {
	return message.ReadHead([]byte(s)), nil
}
func (s textless) Parse(*message.Summary) (*message.Parsed, error) {
	return message.Parse([]byte(s)), nil
}
func (textless) IndexedText(*message.Summary) (string, error) { return "", nil }

const signIn = textless("Subject: Hi\r\n\r\nYour code is 482913. Or sign in: https://app.example.com/magic?token=abc\r\n")

func TestADigestDoesNotKeepTheBodyInMemory(t *testing.T) {
	m := NewMail(&message.Summary{}, signIn)
	digest := m.Digested().Digest
	body := weak.Make(unsafe.StringData(m.Parsed().Text))
	m.Close()
	if runtime.GC(); body.Value() != nil {
		t.Error("the body is still in memory")
	}
	if digest.Code != "482913" || digest.Link == "" {
		t.Errorf("got %+v", digest)
	}
}

func TestSearchTextThatWasNotKeptIsMadeAgain(t *testing.T) {
	if got := NewMail(&message.Summary{Digest: &message.Digest{}}, signIn).SearchText(); !strings.Contains(got, "your code is 482913") {
		t.Errorf("got %q", got)
	}
}
