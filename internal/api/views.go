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
	Text        string           `json:"text" doc:"Converted from the HTML if the mail has no text body."`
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
	URL         string `json:"url" doc:"A path that serves the part's decoded bytes."`
}

func (h messageHandlers) fullMessage(m *match.Mail) (Message, error) {
	session, err := h.mails.Session(m.Summary)
	if err != nil {
		return Message{}, err
	}
	parsed := m.Body.Parsed
	content := m.Body
	full := Message{
		ListedMessage: view.Listed(m.Summary),
		Headers:       view.OrEmpty(parsed.Headers),
		Text:          content.Text(),
		HTML:          parsed.HTML,
		Attachments:   []Attachment{},
		Codes:         content.Codes(),
		Links:         content.Links(),
		Warnings:      view.OrEmpty(slices.Concat(session.Warnings, parsed.Warnings)),
		Session:       session,
	}
	for _, part := range parsed.Attachments {
		full.Attachments = append(full.Attachments, Attachment{
			Filename:    part.Filename,
			ContentType: part.ContentType,
			ContentID:   part.ContentID,
			Size:        part.Size(),
			Inline:      part.Inline,
			URL:         h.basePath + "/v1/messages/" + m.ID + "/parts/" + url.PathEscape(part.ID),
		})
	}
	return full, nil
}
