package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// Report summarises a run. It is safe to keep as a CI artifact: addresses are masked, and it has no body, code or link.
type Report struct {
	Answer
	ID           string              `json:"id"`
	Cursor       string              `json:"cursor"`
	CreatedAt    time.Time           `json:"createdAt"`
	MessageCount int                 `json:"messageCount"`
	Receipts     []Receipt           `json:"receipts"`     // passed and failed, oldest first
	Expectations []ExpectationRecord `json:"expectations"` // met and failed, oldest first
	Unclaimed    []string            `json:"unclaimed"`    // IDs of mail that no claim took
	Duplicates   [][]string          `json:"duplicates"`   // groups of mail with the same recipient and subject
	Late         []Late              `json:"late"`
	LatencyMs    Latency             `json:"latencyMs"`
}

// ExpectationRecord is an expectation as its run's report has it.
type ExpectationRecord struct {
	ID          string    `json:"id"`
	Verdict     Verdict   `json:"verdict"`
	Explanation string    `json:"explanation"`
	Expected    int       `json:"expected"`
	Count       int       `json:"count"`
	MessageIDs  []string  `json:"messageIds"`
	Test        string    `json:"test"`
	Attempt     int       `json:"attempt"`
	Inbox       string    `json:"inbox"` // the address
	InboxID     string    `json:"inboxId"`
	Filter      Filter    `json:"filter"`
	CreatedAt   time.Time `json:"createdAt"`
	ElapsedMs   int64     `json:"elapsedMs"`
}

// Late is a mail that came after its claim had given up, or after its lease had ended.
type Late struct {
	MessageID string `json:"messageId"`
	LateByMs  int64  `json:"lateByMs"`
}

// Latency is the time from trigger to arrival, over the claims that passed.
type Latency struct {
	P50 int64 `json:"p50"`
	P95 int64 `json:"p95"`
	Max int64 `json:"max"`
}

// Report gets a run's report.
func (c *Client) Report(ctx context.Context, run string) (*Report, error) {
	return fetch[Report](ctx, c, call{method: http.MethodGet, path: fixedPath("/v1/runs/" + url.PathEscape(run))})
}
