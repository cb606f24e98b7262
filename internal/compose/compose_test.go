package compose_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/message"
)

func plainMail() compose.Mail {
	return compose.Mail{
		From:            message.Address{Name: "Café Shop", Address: "app@example.com"},
		To:              []message.Address{{Address: "reader@example.com"}},
		MessageID:       "1@example.com",
		Subject:         "Grüße, 世界",
		Text:            "Hello",
		QuotedPrintable: true,
	}
}

func build(t *testing.T, m compose.Mail) (*message.Parsed, string) {
	t.Helper()
	raw, err := m.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return message.Parse(raw), string(raw)
}

func TestFieldsComeBackWithoutWarnings(t *testing.T) {
	m := plainMail()
	m.Bcc = []message.Address{{Address: "audit@example.com"}, {Address: "reader@example.com"}}
	m.From.Address = `"the shop"@example.com`
	m.Text = "one\ntwo"
	m.HTML = "<p>" + strings.Repeat("long ", 1000) + "</p>"
	parsed, raw := build(t, m)
	if parsed.Subject != m.Subject || *parsed.From != m.From || parsed.Text != "one\r\ntwo" || parsed.HTML != m.HTML {
		t.Errorf("the mail reads differently:\n%s", raw)
	}
	if len(parsed.Warnings) > 0 || strings.Contains(raw, "audit@") {
		t.Errorf("warnings %q, or a Bcc in:\n%s", parsed.Warnings, raw)
	}
	if to := m.Envelope().To; !slices.Equal(to, []string{"reader@example.com", "audit@example.com"}) {
		t.Errorf("envelope = %q", to)
	}
}

func TestAttachmentsKeepTheirBytes(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	contents := [][]byte{{}, []byte("a,b\n1,2 \r\n\xe9")}
	for _, size := range []int{1, 57, 7295, 7296, 7297, 50_000} { // enmime reads 7296 bytes at a time
		content := make([]byte, size)
		_, _ = random.Read(content)
		contents = append(contents, content)
	}
	for _, content := range contents {
		m := plainMail()
		m.Attachments = []compose.Attachment{{Filename: "données.csv", ContentType: "text/csv", Content: content}}
		parsed, _ := build(t, m)
		if got := parsed.Attachments[0]; got.Filename != "données.csv" || !bytes.Equal(got.Bytes(), content) {
			t.Errorf("%d bytes came back as %q with %d", len(content), got.Filename, got.Size())
		}
	}
}

func TestAttachmentsKeepTheirLabels(t *testing.T) {
	m := plainMail()
	m.Attachments = []compose.Attachment{
		{Filename: "logo.png", ContentID: "<logo+1/a>", Content: []byte("x")},
		{Filename: "invite.ics", ContentType: "text/calendar; method=REQUEST", Content: []byte("x")},
	}
	parsed, raw := build(t, m)
	logo, invite := parsed.Attachments[0], parsed.Attachments[1]
	if logo.ContentType != "image/png" || logo.ContentID != "logo+1/a" || invite.Params("Content-Type")["method"] != "REQUEST" {
		t.Errorf("a label is lost:\n%s", raw)
	}
}

func TestOwnHeadersReplaceGeneratedOnes(t *testing.T) {
	m := plainMail()
	m.Headers = []compose.Header{{"message-id", "<own@example.com>"}, {"Content-Transfer-Encoding", "base64"}}
	parsed, raw := build(t, m)
	if !slices.Equal(parsed.Values("Message-ID"), []string{"<own@example.com>"}) || parsed.Text != "Hello" {
		t.Errorf("got:\n%s", raw)
	}
}

func TestLineBreaksMakeNoHeader(t *testing.T) {
	for _, lineBreak := range []string{"\r\n", "\n", "\r", "\r\n\r\n"} {
		forged := "x" + lineBreak + "X-Forged: 1"
		m := plainMail()
		m.Subject = forged
		m.From.Name = forged
		m.MessageID = forged
		m.Headers = []compose.Header{{"X-Note", strings.Repeat("long ", 50) + forged}}
		m.Attachments = []compose.Attachment{{Filename: forged, Content: []byte("x")}}
		parsed, raw := build(t, m)
		if strings.Contains(raw, "\nX-Forged") || strings.Contains(raw, "\rX-Forged") || parsed.Text != "Hello" {
			t.Errorf("%q made a header:\n%s", lineBreak, raw)
		}
		m.Headers = []compose.Header{{forged, "1"}}
		if _, err := m.Bytes(); err == nil {
			t.Errorf("%q was accepted in a header's name", lineBreak)
		}
	}
}
