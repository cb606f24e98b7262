package handoff

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/catcher-mail/catcher/internal/verdict"
)

// ClaimCounts are the claims that have ended since the service started. Only the service adds to them.
type ClaimCounts struct {
	ByVerdict map[verdict.Verdict]*atomic.Int64 // has every verdict from the start

	// Waits[i] counts those that took at most WaitBounds[i] and more than the bound before; the last, all longer ones.
	WaitBounds []time.Duration
	Waits      []atomic.Int64
	WaitedMs   atomic.Int64
}

func newClaimCounts() *ClaimCounts {
	c := &ClaimCounts{ByVerdict: map[verdict.Verdict]*atomic.Int64{}}
	for _, v := range verdict.Verdicts {
		c.ByVerdict[v] = new(atomic.Int64)
	}
	for _, ms := range []time.Duration{5, 25, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 120_000} {
		c.WaitBounds = append(c.WaitBounds, ms*time.Millisecond)
	}
	c.Waits = make([]atomic.Int64, len(c.WaitBounds)+1)
	return c
}

func (c *ClaimCounts) add(r *Receipt) {
	c.ByVerdict[r.Verdict].Add(1)
	bucket, _ := slices.BinarySearch(c.WaitBounds, time.Duration(r.ElapsedMs)*time.Millisecond)
	c.Waits[bucket].Add(1)
	c.WaitedMs.Add(r.ElapsedMs)
}
