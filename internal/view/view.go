// Package view has the JSON form of a mail that several protocols share.
package view

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
)

// ListedMessage is a mail as lists, events and webhooks show it.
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

// Listed shows a mail that has its preview.
func Listed(m *message.Summary) ListedMessage {
	view := ListedMessage{
		ID: m.ID, Cursor: m.Cursor, ReceivedAt: message.Time{Time: m.ReceivedAt}, Subject: m.Subject,
		To: OrEmpty(m.To), Cc: OrEmpty(m.Cc), Envelope: message.Envelope{From: m.Envelope.From, To: OrEmpty(m.Envelope.To)},
		RunIDs: OrEmpty(m.Runs), Size: m.Size, Snippet: m.Preview.Snippet, Read: m.Read, Tags: OrEmpty(m.Tags), ClaimIDs: []string{},
	}
	if m.From != nil {
		view.From = &Sender{Address: *m.From}
	}
	if m.Preview.Code != "" {
		view.Code = &m.Preview.Code
	}
	if m.Preview.Link != "" {
		view.Link = &m.Preview.Link
	}
	for _, claim := range m.Claims {
		if !slices.Contains(view.ClaimIDs, claim.ID) {
			view.ClaimIDs = append(view.ClaimIDs, claim.ID)
		}
	}
	return view
}

// OrEmpty keeps null out of JSON where a list is promised.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
