package inbox

import (
	"context"
	"errors"
	"time"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
)

// Newest is Claim for a reader who may come back to a mail: it gives the newest match, claimed or not. A free mail is
// claimed, so that its run has a receipt. For one that was claimed before, the receipt has no claim ID and is not kept.
func (in *Inbox) Newest(ctx context.Context, request ClaimRequest) (*Receipt, error) {
	return in.claim(ctx, &claim{ClaimRequest: request, began: time.Now(), rereads: true})
}

func (c *claim) lookForNewest(ctx context.Context) (*Receipt, error) {
	for {
		var newest *match.Mail
		q := store.Query{Span: c.after(c.seen), Term: c.term()}
		q.Newest = true
		err := c.in.each(ctx, q, func(m *match.Mail) error {
			if !c.want.Extractable(m) || m.Err() != nil {
				return nil
			}
			newest = m
			return errStop
		})
		if err != nil || newest == nil {
			c.seen = q.UpTo
			return nil, err
		}
		if c.want.Holder(newest.Summary) != "" {
			return &Receipt{
				Verdict: match.VerdictClaimed, MessageID: &newest.ID,
				Code: optional.Of(c.want.Code(newest)), VerificationURL: optional.Of(c.want.Link(newest)),
			}, nil
		}
		if receipt, err := c.take(ctx, newest, []string{}); !errors.Is(err, store.ErrTaken) {
			return receipt, err
		}
	}
}
