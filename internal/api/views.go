package api

import (
	"net/url"
	"slices"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/view"
)

// Message is a whole mail.
type Message struct {
	view.ListedMessage
	Headers     []message.Header `json:"headers"`
	Text        string           `json:"text" doc:"Made from the HTML if there is no other."`
	HTML        string           `json:"html"`
	Attachments []Attachment     `json:"attachments" doc:"Inline ones too."`
	Codes       []string         `json:"codes" doc:"All plausible codes, best first."`
	Links       []extract.Link   `json:"links"`
	Warnings    []string         `json:"warnings" doc:"What is wrong with the mail, or with how it was sent."`
	Session     message.Session  `json:"session"`
}

// Attachment is a file in a mail.
type Attachment struct {
	Filename    string `json:"filename"`
	ContentType string `json:"contentType"`
	ContentID   string `json:"contentId"`
	Size        int    `json:"size"`
	Inline      bool   `json:"inline"`
	URL         string `json:"url" doc:"A path that serves the part's own bytes."`
}

func (d *door) whole(m *match.Mail) (Message, error) {
	session, err := d.box.Session(m.Summary)
	if err != nil {
		return Message{}, err
	}
	parsed, content := m.Parsed(), m.Content()
	whole := Message{
		ListedMessage: view.Listed(m.Digested()), Headers: view.OrEmpty(parsed.Headers), Text: content.Text(), HTML: parsed.HTML,
		Attachments: []Attachment{}, Codes: content.Codes(), Links: content.Links(),
		Warnings: view.OrEmpty(slices.Concat(session.Warnings, parsed.Warnings)), Session: session,
	}
	for _, part := range parsed.Attachments {
		whole.Attachments = append(whole.Attachments, Attachment{
			Filename: part.Filename, ContentType: part.ContentType, ContentID: part.ContentID, Size: part.Size(), Inline: part.Inline,
			URL: d.options.BasePath + "/v1/messages/" + m.ID + "/parts/" + url.PathEscape(part.ID),
		})
	}
	return whole, m.Err()
}
