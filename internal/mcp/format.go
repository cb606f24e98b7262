package mcp

import (
	"fmt"
	"strings"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/view"
)

// maxTextRunes is how much of a body read_email returns.
const maxTextRunes = 8000

// formatResult says which mail was found, and quotes the content taken from it.
func formatResult(m *match.Mail, receipt *handoff.Receipt, content string) string {
	lead := fmt.Sprintf("The newest match is email %s.", m.ID)
	if receipt.ClaimID == nil {
		lead += " It was read before. If you expect a newer one, call again with its ID as after."
	}
	return lead + "\n" + quoteUntrusted(content)
}

// formatValue shows a code or link with the subject and sender of its mail.
func formatValue(label, value string, m *match.Mail) string {
	return fmt.Sprintf("%s: %.8000s\nSubject: %.200s\nFrom: %.200s",
		label, oneLine(value), oneLine(m.Subject), oneLine(sender(m.Summary)))
}

func sender(m *message.Summary) string {
	if m.From != nil {
		return m.From.Address
	}
	return m.Envelope.From
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// formatMail shows a mail's summary and text.
func formatMail(m *match.Mail) string {
	text := strings.TrimSpace(m.Body.Text())
	start := fmt.Sprintf("%.*s", maxTextRunes, text)
	if len(start) < len(text) {
		text = start + "\n[cut off]"
	}
	return view.Overview(m) + "\n" + text
}
