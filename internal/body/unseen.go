package body

import (
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/message"
)

// maxAttachedBytes bounds the work for a mail's attached mails, which are parsed in addition to it.
const maxAttachedBytes = 1 << 20

// UnseenTexts returns the text that a reader does not see on opening the mail: link URLs, hidden HTML text, and the
// subject and bodies of attached mails.
func (b *Body) UnseenTexts() []string {
	b.mu.Lock()
	texts := b.extractor.Unseen()
	b.mu.Unlock()

	attachedBytes := 0
	for _, part := range b.Parsed.Attachments {
		if part.ContentType != "message/rfc822" || attachedBytes+len(part.Encoded()) > maxAttachedBytes {
			continue
		}
		attachedBytes += len(part.Encoded())
		attached := message.Parse(part.Bytes())
		content := extract.New(attached.Subject, attached.Text, attached.HTML)
		texts = append(texts, attached.Subject, attached.Text, content.Visible())
		texts = append(texts, content.Unseen()...)
	}
	return texts
}
