package store

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyABusyWriterWaitsForMoreJobs(t *testing.T) {
	const gap = maxGatherTime / 10 // between the jobs that come later
	tests := []struct {
		name                string
		last, queued, later int
		wantJobs            int
		wantWait            time.Duration
	}{
		{name: "a lone client", last: 1, later: 5, wantJobs: 1},
		{name: "a few clients", last: busyBatchJobs - 1, later: 5, wantJobs: 1},
		{name: "all that is queued", last: 1, queued: 7, later: 5, wantJobs: 8},
		{name: "busy, and enough is queued", last: 6, queued: 5, later: 5, wantJobs: 6},
		{name: "busy, and enough comes", last: 6, queued: 2, later: 5, wantJobs: 6, wantWait: 3 * gap},
		{name: "no longer busy", last: 6, later: 1, wantJobs: 2, wantWait: maxGatherTime},
	}
	for _, tt := range tests {
		synctest.Test(t, func(t *testing.T) {
			w := &writer{jobs: make(chan *job, batchJobs), lastBatchJobs: tt.last}
			for range tt.queued {
				w.jobs <- &job{}
			}
			for i := range tt.later {
				timer := time.AfterFunc(time.Duration(i+1)*gap, func() { w.jobs <- &job{} })
				defer timer.Stop()
			}
			start := time.Now()
			jobs := len(w.gather(&job{}))
			if waited := time.Since(start); jobs != tt.wantJobs || waited != tt.wantWait {
				t.Errorf("%s: %d jobs after %v, want %d after %v", tt.name, jobs, waited, tt.wantJobs, tt.wantWait)
			}
		})
	}
}
