package client

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"
)

// NoWait, as a wait whose zero value means its default, means not to wait at all.
const NoWait time.Duration = -1

const (
	defaultWait = 30 * time.Second
	longestWait = 10 * time.Minute // that catcher takes
)

func orDefault(given, usual time.Duration) time.Duration { return max(cmp.Or(given, usual), 0) }

// ClaimOptions ask for one mail.
type ClaimOptions struct {
	Filter
	// Wait is 30 seconds unless told. It ends a little before the context's deadline, so that the verdict is seen.
	Wait     time.Duration `json:"-"`
	Pick     string        `json:"pick,omitempty"`     // "oldest" unless told, or "newest"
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

// Claim waits for a mail and takes it, so that no other claim gets it. With a [*HandoffError] it gives the receipt too.
func (c *Client) Claim(ctx context.Context, options ClaimOptions) (*Receipt, error) {
	options.Filter = c.filed(options.Filter)
	wait := orDefault(options.Wait, defaultWait)
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, longestWaitBefore(deadline))
	}
	receipt := &Receipt{}
	err := c.do(ctx, call{method: http.MethodPost, path: fixed("/v1/claims"), wait: max(wait, time.Nanosecond),
		body: func(left time.Duration) any { return claimRequest{options, left.Milliseconds(), true} }}, receipt)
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

// Code claims a mail that has a code, and gives the code.
func (c *Client) Code(ctx context.Context, options ClaimOptions) (string, error) {
	options.Code = cmp.Or(options.Code, &CodeSpec{})
	receipt, err := c.Claim(ctx, options)
	if err != nil {
		return "", err
	}
	return receipt.Code, nil
}

// Link claims a mail that has a link to follow, and gives the link.
func (c *Client) Link(ctx context.Context, options ClaimOptions) (string, error) {
	options.Link = cmp.Or(options.Link, &LinkSpec{})
	receipt, err := c.Claim(ctx, options)
	if err != nil {
		return "", err
	}
	return receipt.VerificationURL, nil
}

// Unclaim gives a claimed mail back, for another claim to take.
func (c *Client) Unclaim(ctx context.Context, claimID string) error {
	return c.do(ctx, call{method: http.MethodDelete, path: fixed("/v1/claims/" + url.PathEscape(claimID))}, nil)
}
