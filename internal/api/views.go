package api

import (
	"net/url"
	"slices"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// ListedMessage is a mail as lists and events show it.
type ListedMessage struct {
	ID         string            `json:"id"`
	Cursor     string            `json:"cursor"`
	ReceivedAt message.Time      `json:"receivedAt"`
	Subject    string            `json:"subject"`
	From       *Sender           `json:"from"`
	To         []message.Address `json:"to"`
	Cc         []message.Address `json:"cc"`
	Envelope   message.Envelope  `json:"envelope"`
	RunIDs     []string          `json:"runIds"`
	Size       int64             `json:"size"`
	Snippet    string            `json:"snippet"`
	Code       *string           `json:"code" doc:"The code that a person would use."`
	Link       *string           `json:"link" doc:"The link that a person would follow."`
	Read       bool              `json:"read"`
	Tags       []string          `json:"tags"`
	ClaimIDs   []string          `json:"claimIds"`
}

// Sender is the From header's address, and null for a mail without one.
type Sender struct {
	_ struct{} `nullable:"true"`
	message.Address
}

// Message is a whole mail.
type Message struct {
	ListedMessage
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

func listed(m *message.Summary) ListedMessage {
	view := ListedMessage{
		ID: m.ID, Cursor: m.Cursor, ReceivedAt: message.Time{Time: m.ReceivedAt}, Subject: m.Subject,
		To: orEmpty(m.To), Cc: orEmpty(m.Cc), Envelope: message.Envelope{From: m.Envelope.From, To: orEmpty(m.Envelope.To)},
		RunIDs: orEmpty(m.Runs), Size: m.Size, Snippet: m.Digest.Snippet, Read: m.Read, Tags: orEmpty(m.Tags), ClaimIDs: []string{},
	}
	if m.From != nil {
		view.From = &Sender{Address: *m.From}
	}
	if m.Digest.Code != "" {
		view.Code = &m.Digest.Code
	}
	if m.Digest.Link != "" {
		view.Link = &m.Digest.Link
	}
	for _, claim := range m.Claims {
		if !slices.Contains(view.ClaimIDs, claim.ID) {
			view.ClaimIDs = append(view.ClaimIDs, claim.ID)
		}
	}
	return view
}

func (d *door) whole(m *match.Mail) (Message, error) {
	session, err := d.box.Session(m.Summary)
	if err != nil {
		return Message{}, err
	}
	parsed, content := m.Parsed(), m.Content()
	view := Message{
		ListedMessage: listed(m.Digested()), Headers: orEmpty(parsed.Headers), Text: content.Text(), HTML: parsed.HTML,
		Attachments: []Attachment{}, Codes: content.Codes(), Links: content.Links(),
		Warnings: orEmpty(slices.Concat(session.Warnings, parsed.Warnings)), Session: session,
	}
	for _, part := range parsed.Attachments {
		view.Attachments = append(view.Attachments, Attachment{
			Filename: part.Filename, ContentType: part.ContentType, ContentID: part.ContentID, Size: part.Size(), Inline: part.Inline,
			URL: d.options.BasePath + "/v1/messages/" + m.ID + "/parts/" + url.PathEscape(part.ID),
		})
	}
	return view, m.Err()
}

// orEmpty keeps null out of JSON where a list is promised.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
