package client

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const defaultSettle = 2 * time.Second

// ExpectOptions say which mail is counted, and for how long.
type ExpectOptions struct {
	Filter
	Wait    time.Duration `json:"-"` // for the mail to come: 30 seconds by default. A count of 0 must state it
	Settle  time.Duration `json:"-"` // after that, for one too many: 2 seconds by default
	Test    string        `json:"-"` // for the run's report
	Attempt int           `json:"-"`
}

// Expectation is the result of ExpectCount.
type Expectation struct {
	Answer
	Verdict     Verdict  `json:"verdict"`
	Explanation string   `json:"explanation"`
	Count       int      `json:"count"`
	MessageIDs  []string `json:"messageIds"`
}

type expectRequest struct {
	Filter
	Count    int    `json:"count"`
	WaitMs   int64  `json:"waitMs"`
	SettleMs int64  `json:"settleMs"`
	Test     string `json:"test,omitempty"`
	Attempt  int    `json:"attempt,omitempty"`
}

// ExpectCount checks that exactly count mails come, claimed and deleted ones included. With a [*HandoffError] it
// returns the expectation too.
func (c *Client) ExpectCount(ctx context.Context, count int, options ExpectOptions) (*Expectation, error) {
	if count == 0 && options.Wait == 0 {
		return nil, errors.New("a count of 0 watches for all of its wait, so state one: how long must no mail come?")
	}
	wait := waitOrDefault(options.Wait, defaultWait)
	settle := waitOrDefault(options.Settle, defaultSettle)
	if count == 0 {
		settle = 0
	}
	filter := c.forHandoff(options.Filter)
	outcome, err := fetch[Expectation](ctx, c, call{
		method: http.MethodPost,
		path:   fixedPath("/v1/expectations"),
		wait:   wait + settle,
		body: func(waitLeft time.Duration) any {
			return expectRequest{
				Filter:   filter,
				Count:    count,
				Test:     options.Test,
				Attempt:  options.Attempt,
				WaitMs:   max(waitLeft-settle, 0).Milliseconds(),
				SettleMs: min(waitLeft, settle).Milliseconds(),
			}
		},
	})
	if err != nil {
		return nil, err
	}
	if outcome.Verdict != Met {
		return outcome, &HandoffError{Verdict: outcome.Verdict, Expectation: outcome, counted: filter}
	}
	return outcome, nil
}
