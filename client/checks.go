package client

import (
	"context"
	"net/http"
)

// Checks say what is wrong with a mail.
type Checks struct {
	Answer
	Findings      []Finding   `json:"findings"` // errors first, then warnings, then the rest
	ClientSupport HTMLSupport `json:"clientSupport"`
}

// Finding is one thing that is wrong with a mail.
type Finding struct {
	Rule     string `json:"rule"`     // stable, such as "unrendered_template"
	Severity string `json:"severity"` // "error", "warning" or "info"
	Where    string `json:"where"`
	Detail   string `json:"detail"`
}

// HTMLSupport is how well mail clients support the HTML and CSS that a mail uses.
type HTMLSupport struct {
	DataDate string        `json:"dataDate"`
	Clients  []MailClient  `json:"clients"`
	Features []HTMLFeature `json:"features"` // those that some client lacks
}

// MailClient counts a mail's features by how well one mail client supports them.
type MailClient struct {
	Name        string `json:"name"`
	Family      string `json:"family"`
	MostUsed    bool   `json:"mostUsed"` // one of Gmail, Outlook, Apple Mail or Yahoo
	Supported   int    `json:"supported"`
	Partial     int    `json:"partial"`
	Unsupported int    `json:"unsupported"`
}

// HTMLFeature is an element, attribute or CSS property that a mail uses.
type HTMLFeature struct {
	Name        string        `json:"name"`
	URL         string        `json:"url"`
	Line        int           `json:"line"`
	Uses        int           `json:"uses"`
	Harmless    bool          `json:"harmless"`    // a client that lacks it still lays the mail out as meant
	Unsupported []string      `json:"unsupported"` // names of mail clients
	Partial     []string      `json:"partial"`
	Notes       []FeatureNote `json:"notes"`
}

// FeatureNote describes a limit that some mail clients have.
type FeatureNote struct {
	Text    string   `json:"text"`
	Clients []string `json:"clients"`
}

// Checks finds what is wrong with the mail. It uses no network.
func (m *Message) Checks(ctx context.Context) (*Checks, error) {
	return fetch[Checks](ctx, m.client, call{method: http.MethodGet, path: fixedPath(m.path("checks")), extra: slowAnswer})
}
