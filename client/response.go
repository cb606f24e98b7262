package client

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// response is an HTTP response that was read to its end.
type response struct {
	status int
	body   []byte
}

// Answer is embedded in each type that is a whole response.
type Answer struct {
	// JSON is the response as catcher sent it, with null where the Go fields have zero values.
	JSON json.RawMessage `json:"-"`
}

// wholeResponse is implemented by the types that embed Answer.
type wholeResponse interface {
	setJSON(body []byte)
	// isComplete reports whether a field that catcher always sends is set. Another service's JSON decodes without
	// error, and must not be mistaken for an empty inbox or a claim without mail.
	isComplete() bool
}

func (a *Answer) setJSON(body []byte) { a.JSON = body }

func (in *Inbox) isComplete() bool      { return in.Address != "" }
func (r *Receipt) isComplete() bool     { return r.Verdict != "" }
func (e *Expectation) isComplete() bool { return e.Verdict != "" }
func (l *MessageList) isComplete() bool { return l.Cursor != "" }
func (m *Message) isComplete() bool     { return m.ID != "" }
func (r *Report) isComplete() bool      { return r.ID != "" }
func (c *Checks) isComplete() bool      { return c.Findings != nil }
func (f *Fault) isComplete() bool       { return f.ID != "" }

// decode treats the 424 of a failed claim or expectation as a result, not as a refusal.
func (c *Client) decode(got response, result any) error {
	if got.status/100 != 2 && got.status != http.StatusFailedDependency {
		return c.refusedError(got)
	}
	if result == nil {
		return nil
	}
	if err := json.Unmarshal(got.body, result); err != nil {
		return c.notCatcherError(got.status)
	}
	// Get and Post accept any type as their result.
	if whole, ok := result.(wholeResponse); ok {
		if !whole.isComplete() {
			return c.notCatcherError(got.status)
		}
		whole.setJSON(got.body)
	}
	return nil
}

func (c *Client) refusedError(got response) error {
	refused := &RefusedError{}
	err := json.Unmarshal(got.body, refused)
	if err != nil || refused.Name == "" || refused.Detail == "" {
		return c.notCatcherError(got.status)
	}
	refused.Status = got.status
	return refused
}

func (c *Client) notCatcherError(status int) error {
	detail := fmt.Sprintf("%s answered %d %s, and not as catcher does. Check CATCHER_URL, with its scheme and base path.",
		c.url, status, http.StatusText(status))
	return &RefusedError{Status: status, Name: "not_catcher", Detail: detail}
}
