package templates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/attachment"
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
)

// Facts are what is known about a mail without parsing it.
type Facts struct {
	Location
	*message.Summary
	Receipts    []*handoff.Receipt // of the claims that hold it
	Releases    []message.Release  // newest first
	DuplicateOf string             // the ID of the mail that it duplicates
}

// Message is an open mail.
type Message struct {
	Facts
	Attached   *Attached // nil for the stored mail itself
	Parsed     *message.Parsed
	Session    message.Session
	Links      []extract.Link
	Invites    []Invite
	CanRelease bool

	// Each of these is filled in only for its own tab.
	HasRemote        bool
	Text             string
	MisleadingLabels map[string]string // by the URL of their link
	Raw              []byte
	Checks           Checks
}

type tab struct {
	id, label string
	count     int
}

func (m *Message) tabs() []tab {
	all := []tab{
		{"html", "HTML", 0},
		{"text", "Text", 0},
		{"links", "Links", len(m.Links)},
		{"attachments", "Attachments", len(m.Parsed.Attachments)},
		{"headers", "Headers", 0},
		{"source", "HTML source", 0},
		{"raw", "Raw", 0},
		{"mime", "MIME", 0},
		{"delivery", "Delivery", 0},
		{"checks", "Checks", 0},
	}
	return slices.DeleteFunc(all, func(t tab) bool {
		switch t.id {
		case "html", "source":
			return m.Parsed.HTML == ""
		case "attachments":
			return t.count == 0
		case "delivery", "checks":
			return m.Attached != nil
		}
		return false
	})
}

// ChosenTab is the tab that the URL names, if the mail has it, and otherwise its first.
func (m *Message) ChosenTab() string { return chosen(m.tabs(), m.Tab) }

func chosen(tabs []tab, id string) string {
	for _, t := range tabs {
		if t.id == id {
			return id
		}
	}
	return tabs[0].id
}

// recipientsTab is the tab that lists every recipient. An attached mail has no envelope.
func (m *Message) recipientsTab() string {
	if m.Attached != nil {
		return "headers"
	}
	return "delivery"
}

// formatNotes counts what a stricter server might have refused.
func (m *Message) formatNotes() int { return len(m.Session.Warnings) + len(m.Parsed.Warnings) }

func (m *Message) linkText() string {
	for _, link := range m.Links {
		if link.URL == m.Preview.Link && link.Text != link.URL {
			return clip(link.Text)
		}
	}
	return ""
}

// files are the attachments that the body does not show.
func (m *Message) files() []*message.Part {
	return slices.DeleteFunc(slices.Clone(m.Parsed.Attachments), func(p *message.Part) bool {
		return p.Inline && p.ContentID != ""
	})
}

func filename(p *message.Part) string { return showBidiControls(clip(attachment.Filename(p))) }

// Browsers lay out long text slowly, so a tab shows only the start and offers the rest as a download.
const (
	maxTextBytes    = 300_000
	maxPreviewBytes = 4000
	maxListed       = 200
)

// truncate returns the first limit bytes of text, as valid UTF-8.
func truncate[T string | []byte](text T, limit int) string {
	return strings.ToValidUTF8(string(text[:min(len(text), limit)]), "\uFFFD")
}

func claimant(r *handoff.Receipt) string {
	return cmp.Or(clip(optional.OrZero(r.Test)), "claim "+optional.OrZero(r.ClaimID))
}
