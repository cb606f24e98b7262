package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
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

// forHandoff completes the filter of a claim or expectation. It adds the client's run only to a filter that has an inbox.
// Without an inbox, a run would narrow the filter.
func (c *Client) forHandoff(f Filter) Filter {
	if f.Inbox != "" {
		f.Inbox = c.leases.resolve(f.Inbox)
		f.Run = cmp.Or(f.Run, c.run)
	}
	return f
}

// conditions writes the fields other than Inbox and Run for a failure message, such as subject="Welcome".
func (f Filter) conditions() string {
	f.Inbox = ""
	f.Run = ""
	fields := f.query()
	var conditions []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		conditions = append(conditions, fmt.Sprintf("%s=%q", name, fields.Get(name)))
	}
	return strings.Join(conditions, " ")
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
