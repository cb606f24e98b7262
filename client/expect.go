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
	Wait   time.Duration `json:"-"` // for the mail to come: 30 seconds unless told. A count of 0 must state it
	Settle time.Duration `json:"-"` // after that, for one too many: 2 seconds unless told
}

// Expectation is how a count ended.
type Expectation struct {
	Answer
	Verdict     Verdict  `json:"verdict"`
	Explanation string   `json:"explanation"`
	Count       int      `json:"count"`
	MessageIDs  []string `json:"messageIds"`
}

type expectRequest struct {
	Filter
	Count    int   `json:"count"`
	WaitMs   int64 `json:"waitMs"`
	SettleMs int64 `json:"settleMs"`
}

// ExpectCount checks that exactly count mails come, claimed and deleted ones included. With a [*HandoffError] it gives
// the expectation too.
func (c *Client) ExpectCount(ctx context.Context, count int, options ExpectOptions) (*Expectation, error) {
	wait, settle := orDefault(options.Wait, defaultWait), orDefault(options.Settle, defaultSettle)
	if count == 0 {
		if settle = 0; options.Wait == 0 {
			return nil, errors.New("a count of 0 watches for all of its wait, so state one: how long must no mail come?")
		}
	}
	outcome := &Expectation{}
	err := c.do(ctx, call{method: http.MethodPost, path: fixed("/v1/expectations"), wait: wait + settle, body: func(left time.Duration) any {
		return expectRequest{c.filed(options.Filter), count, max(left-settle, 0).Milliseconds(), min(left, settle).Milliseconds()}
	}}, outcome)
	if err != nil {
		return nil, err
	}
	if outcome.Verdict != Met {
		return outcome, &HandoffError{Verdict: outcome.Verdict, Expectation: outcome}
	}
	return outcome, nil
}
