package client

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"
)

// NoWait turns a wait off, where its zero value means the default.
const NoWait time.Duration = -1

const (
	defaultWait = 30 * time.Second
	longestWait = 10 * time.Minute // the most that catcher allows
)

// waitOrDefault converts zero to the default, and NoWait to zero.
func waitOrDefault(wait, byDefault time.Duration) time.Duration {
	return max(cmp.Or(wait, byDefault), 0)
}

// ClaimOptions ask for one mail.
type ClaimOptions struct {
	Filter
	// Wait is 30 seconds by default. It ends a little before the context's deadline, so that the verdict is seen.
	Wait     time.Duration `json:"-"`
	Pick     string        `json:"pick,omitempty"`     // "oldest" by default, or "newest"
	MinCount int           `json:"minCount,omitempty"` // pick only once this many mails match, claimed ones included
	Code     *CodeSpec     `json:"code,omitempty"`     // only mail with such a code matches
	Link     *LinkSpec     `json:"link,omitempty"`     // only mail with such a link matches
	Test     string        `json:"test,omitempty"`     // copied into the receipt
	Attempt  int           `json:"attempt,omitempty"`  // copied into the receipt
	Preview  bool          `json:"preview,omitempty"`  // add a few words of each observed mail to a failure's receipt
}

// CodeSpec describes a code. The zero value is any code.
type CodeSpec struct {
	Length  int    `json:"length,omitempty"`
	Pattern string `json:"pattern,omitempty"` // RE2; its first group, if it has one, is the code
}

// LinkSpec describes a link. The zero value is any link that a person is asked to follow.
type LinkSpec struct {
	Text        string `json:"text,omitempty"`
	URLIncludes string `json:"urlIncludes,omitempty"`
	URLRegex    string `json:"urlRegex,omitempty"`
	Host        string `json:"host,omitempty"`
}

type claimRequest struct {
	ClaimOptions
	WaitMs   int64 `json:"waitMs"`
	Redacted bool  `json:"redacted"`
}

// Claim waits for a mail and claims it, so that no other claim gets it.
// With a [*HandoffError] it returns the receipt too.
func (c *Client) Claim(ctx context.Context, options ClaimOptions) (*Receipt, error) {
	options.Filter = c.forHandoff(options.Filter)
	wait := waitOrDefault(options.Wait, defaultWait)
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, longestWaitBefore(deadline))
	}
	receipt, err := fetch[Receipt](ctx, c, call{
		method: http.MethodPost,
		path:   fixedPath("/v1/claims"),
		wait:   max(wait, time.Nanosecond), // above zero, so that the timeout is that of a call which waits
		body: func(waitLeft time.Duration) any {
			return claimRequest{ClaimOptions: options, WaitMs: waitLeft.Milliseconds(), Redacted: true}
		},
	})
	if err != nil {
		return nil, err
	}
	if receipt.Verdict != Claimed {
		return receipt, &HandoffError{Verdict: receipt.Verdict, Receipt: receipt}
	}
	return receipt, nil
}

// verdictMargin is the time that a verdict gets to arrive before the caller's deadline.
const verdictMargin = 500 * time.Millisecond

// longestWaitBefore returns the longest wait whose answer still arrives before the deadline.
func longestWaitBefore(deadline time.Time) time.Duration {
	left := time.Until(deadline)
	margin := min(left/4, verdictMargin)
	return max(left-margin, 0)
}

// Code claims a mail that has a code, and returns the code.
func (c *Client) Code(ctx context.Context, options ClaimOptions) (string, error) {
	options.Code = cmp.Or(options.Code, &CodeSpec{})
	receipt, err := c.Claim(ctx, options)
	if err != nil {
		return "", err
	}
	return receipt.Code, nil
}

// Link claims a mail that has a link to follow, and returns the link.
func (c *Client) Link(ctx context.Context, options ClaimOptions) (string, error) {
	options.Link = cmp.Or(options.Link, &LinkSpec{})
	receipt, err := c.Claim(ctx, options)
	if err != nil {
		return "", err
	}
	return receipt.VerificationURL, nil
}

// Unclaim ends a claim, so that another claim can get its mail.
func (c *Client) Unclaim(ctx context.Context, claimID string) error {
	return c.do(ctx, call{method: http.MethodDelete, path: fixedPath("/v1/claims/" + url.PathEscape(claimID))}, nil)
}
