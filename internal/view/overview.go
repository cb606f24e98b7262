package view

import (
	"fmt"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// Overview is a short text view of a mail, for an agent or a terminal. Each value stays on its own line, so a mail
// cannot pass its own text off as another field. Its body and preview must be loaded.
func Overview(m *match.Mail) string {
	const maxListed, maxValue = 10, 2000
	var text strings.Builder
	line := func(label, value string) {
		if value = strings.Join(strings.Fields(value), " "); value != "" {
			fmt.Fprintf(&text, "%s: %.*s\n", label, maxValue, strings.Map(printable, value))
		}
	}
	preview := m.Preview
	line("Subject", m.Subject)
	if m.From != nil {
		line("From", m.From.Name+" <"+m.From.Address+">")
	} else {
		line("From", m.Envelope.From)
	}
	line("To", strings.Join(m.Envelope.To[:min(len(m.Envelope.To), maxListed)], ", "))
	if date, ok := m.Head.Date(); ok {
		line("Sent", message.Time{Time: date}.String())
	}
	line("Received", message.Time{Time: m.ReceivedAt}.String())
	line("ID", m.ID)
	line("Code", preview.Code)
	line("Link", preview.Link)
	listed := 0
	for _, link := range m.Body.Links() {
		if link.URL != preview.Link && listed < maxListed {
			line("Other link", fmt.Sprintf("%.80s %.300s", link.Text, link.URL))
			listed++
		}
	}
	attachments := m.Body.Parsed.Attachments
	for _, part := range attachments[:min(len(attachments), maxListed)] {
		line("Attachment", fmt.Sprintf("%s (%s, %d bytes)", part.Filename, part.ContentType, part.Size()))
	}
	line("Starts", preview.Snippet)
	return text.String()
}

// printable keeps escape sequences from reaching a terminal.
func printable(r rune) rune {
	if r < ' ' || 0x7F <= r && r < 0xA0 {
		return -1
	}
	return r
}
