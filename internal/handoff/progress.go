package handoff

import (
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/store"
)

// keptProgress is how many different requests' progress is remembered.
const keptProgress = 1024

// progress says that a request can take no mail up to a sequence number: each is claimed, or does not match. With it a
// waiting claim reads only new mail, and a test that claims many mails in turn does not read the earlier ones again.
type progress struct {
	upTo     int64
	later    store.Span // more that it cannot take, which claims of the newest mail have passed over
	unclaims uint64     // Claims.unclaims at the time; a mail given back since then may lie in what is ruled out
}

// remaining returns the parts of a span that are still to be read, in the order in which to read them.
func (p progress) remaining(span store.Span, newestFirst bool) []store.Span {
	span.After = max(span.After, p.upTo)
	span.Newest = newestFirst
	if !newestFirst {
		return []store.Span{span}
	}
	newer, older := span, span
	newer.After = max(span.After, p.later.UpTo)
	older.UpTo = min(span.UpTo, p.later.After)
	return []store.Span{newer, older}
}

// progressKey is all of a request that decides which mail it can take.
type progressKey struct {
	filter           match.Spec
	inbox            store.Serial
	cursor           int64
	code             match.CodeSpec
	link             match.LinkSpec
	hasCode, hasLink bool
}

func newProgressKey(filter match.Spec, inbox store.Serial, asked extraction) progressKey {
	return progressKey{
		filter:  filter,
		inbox:   inbox,
		code:    optional.OrZero(asked.Code),
		link:    optional.OrZero(asked.Link),
		hasCode: asked.Code != nil,
		hasLink: asked.Link != nil,
	}
}

func (c *claim) progressKey() progressKey {
	key := newProgressKey(c.request.Spec, optional.OrZero(c.scope.Inbox).ID, extractionOf(c.request))
	key.cursor = c.scope.Cursor
	return key
}

// sharesProgress is false where a mail that was ruled out can come to match.
func (c *claim) sharesProgress() bool { return !c.mayReread && !c.scope.DependsOnState() }

// resumeProgress starts from where the same request last got to.
func (c *claim) resumeProgress() {
	if c.sharesProgress() {
		c.ruledOut, _ = c.service.progress.Get(c.progressKey())
	}
}

// forgetOutdatedProgress comes before each look.
func (c *claim) forgetOutdatedProgress() {
	unclaims := c.service.unclaims.Load()
	if c.scope.StateChanged() {
		c.ruledOut = progress{unclaims: unclaims}
		c.counted = counted{}
	}
	if c.counted.cursor != c.scope.Cursor { // a trigger has moved the boundary
		c.counted = counted{cursor: c.scope.Cursor}
	}
	if c.ruledOut.unclaims != unclaims {
		c.ruledOut = progress{unclaims: unclaims}
	}
}

func (c *claim) ruleOut(upTo int64) {
	c.ruledOut.upTo = max(c.ruledOut.upTo, upTo)
	c.shareProgress()
}

// ruleOutAfter rules out the window's mail after a sequence number. Only the longest such span is remembered.
func (c *claim) ruleOutAfter(seq int64) {
	known := c.ruledOut.later
	if c.scope.Span.UpTo-seq > known.UpTo-known.After {
		c.ruledOut.later = store.Span{After: seq, UpTo: c.scope.Span.UpTo}
		c.shareProgress()
	}
}

func (c *claim) shareProgress() {
	if c.sharesProgress() {
		c.service.progress.Add(c.progressKey(), c.ruledOut)
	}
}

// counted is how many mails up to a sequence number have matched a claim that has a minCount.
type counted struct {
	cursor  int64 // the boundary that they were counted from
	upTo    int64
	matches int
}
