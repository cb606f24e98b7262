package attachment_test

import (
	"testing"

	"github.com/catcher-mail/catcher/internal/attachment"
	"github.com/catcher-mail/catcher/internal/message"
)

func TestKindAndName(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	tests := []struct {
		contentType, content string
		kind                 attachment.Kind
		name                 string
	}{
		{"image/png", png, attachment.Image, "part-1.png"},
		{"application/octet-stream", png, attachment.Image, "part-1.png"},
		{"application/octet-stream", "%PDF-1.4\n", attachment.PDF, "part-1.pdf"},
		{"application/octet-stream; name=cars.csv", "BMW,1\r\nAudi,2\r\n", attachment.Text, "cars.csv"},
		{"application/octet-stream", "\x00\x01\x02", attachment.Other, "part-1.bin"},
		{"application/pdf", "<html><script></script>", attachment.Text, "part-1.pdf"},
		{"image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"/>`, attachment.Text, "part-1.svg"},
		{"text/calendar", "BEGIN:VCALENDAR", attachment.Text, "part-1.ics"},
		{"message/rfc822", "Subject: Hi\r\n\r\n", attachment.Mail, "part-1.eml"},
		{"application/octet-stream; name=Old.EML", "Subject: Hi\r\n\r\n", attachment.Mail, "Old.EML"},
	}
	for _, tt := range tests {
		part := message.Parse([]byte("Content-Type: " + tt.contentType + "\r\n\r\n" + tt.content)).Root
		kind, _ := attachment.Detect(part)
		if name := attachment.Filename(part); kind != tt.kind || name != tt.name {
			t.Errorf("%s with %q is kind %d, named %s; want %d, %s", tt.contentType, tt.content, kind, name, tt.kind, tt.name)
		}
	}
}
