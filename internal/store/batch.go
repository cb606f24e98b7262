package store

import (
	"runtime"
	"time"
)

// A batch is capped so that one commit does not keep the next waiting long.
const (
	batchBytes = 4 << 20
	batchJobs  = 512
)

// A commit writes about ten pages however few jobs it has. So after a batch of at least busyBatchJobs, the writer waits
// up to maxGatherTime for as many again. A few clients on their own never wait.
const (
	busyBatchJobs = 4
	maxGatherTime = 3 * time.Millisecond
)

// gather returns the next batch, which starts with first.
func (w *writer) gather(first *job) []*job {
	// Go runs a woken goroutine next, ahead of others that are about to queue jobs of their own.
	runtime.Gosched()
	batch := []*job{first}
	size := first.size
	expected := 0
	if w.lastBatchJobs >= busyBatchJobs {
		expected = w.lastBatchJobs
	}
	var timeout <-chan time.Time
	if len(batch)+len(w.jobs) < expected {
		timeout = time.After(maxGatherTime)
	}
	for size < batchBytes && len(batch) < batchJobs && (len(w.jobs) > 0 || len(batch) < expected) {
		select {
		case j := <-w.jobs:
			batch = append(batch, j)
			size += j.size
		case <-timeout:
			expected = 0
		}
	}
	w.lastBatchJobs = len(batch)
	return batch
}
