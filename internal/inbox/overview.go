package inbox

import (
	"fmt"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// Overview is a short text view of a mail, for an agent or a terminal. Each value stays on its own line, so a mail
// cannot pass its own text off as another field.
func Overview(m *match.Mail) string {
	const mostListed, longestValue = 10, 2000
	var text strings.Builder
	line := func(label, value string) {
		if value = strings.Join(strings.Fields(value), " "); value != "" {
			fmt.Fprintf(&text, "%s: %.*s\n", label, longestValue, strings.Map(printable, value))
		}
	}
	digest := m.Digested().Digest
	line("Subject", m.Subject)
	if m.From != nil {
		line("From", m.From.Name+" <"+m.From.Address+">")
	} else {
		line("From", m.Envelope.From)
	}
	line("To", strings.Join(m.Envelope.To[:min(len(m.Envelope.To), mostListed)], ", "))
	if date, ok := m.Head().Date(); ok {
		line("Sent", message.Time{Time: date}.String())
	}
	line("Received", message.Time{Time: m.ReceivedAt}.String())
	line("ID", m.ID)
	line("Code", digest.Code)
	line("Link", digest.Link)
	listed := 0
	for _, link := range m.Content().Links() {
		if link.URL != digest.Link && listed < mostListed {
			line("Other link", fmt.Sprintf("%.80s %.300s", link.Text, link.URL))
			listed++
		}
	}
	attachments := m.Parsed().Attachments
	for _, part := range attachments[:min(len(attachments), mostListed)] {
		line("Attachment", fmt.Sprintf("%s (%s, %d bytes)", part.Filename, part.ContentType, part.Size()))
	}
	line("Starts", digest.Snippet)
	return text.String()
}

// printable keeps escape sequences from reaching a terminal.
func printable(r rune) rune {
	if r < ' ' || 0x7F <= r && r < 0xA0 {
		return -1
	}
	return r
}
