package client

import (
	"cmp"
	"encoding/json"
	"net/url"
)

// Filter selects mail. All fields that are set must match. Text is compared ignoring case.
type Filter struct {
	Inbox        string `json:"inbox,omitempty"` // an inbox's ID or address
	Run          string `json:"run,omitempty"`
	To           string `json:"to,omitempty"` // an envelope recipient, or *@domain
	From         string `json:"from,omitempty"`
	Subject      string `json:"subject,omitempty"`
	SubjectRegex string `json:"subjectRegex,omitempty"`
	BodyIncludes string `json:"bodyIncludes,omitempty"`
	Attachment   string `json:"attachment,omitempty"`
	Header       string `json:"header,omitempty"` // "Name" or "Name: value"
	About        string `json:"about,omitempty"`  // a plain description, such as "password reset email"
	Q            string `json:"q,omitempty"`      // as in the inspector's search box
	After        string `json:"after,omitempty"`  // a cursor
	Since        string `json:"since,omitempty"`  // RFC 3339
}

// withRun adds the client's run to a filter that has an inbox. Without an inbox, a run would narrow the filter.
func (c *Client) withRun(f Filter) Filter {
	if f.Inbox != "" {
		f.Run = cmp.Or(f.Run, c.run)
	}
	return f
}

func (f Filter) query() url.Values {
	// A struct of strings always comes back as a map of strings.
	var fields map[string]string
	encoded, _ := json.Marshal(f)
	_ = json.Unmarshal(encoded, &fields)
	query := url.Values{}
	for name, value := range fields {
		query.Set(name, value)
	}
	return query
}
