package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A quota numbers the jobs of a round, and ends it by count or by time, whichever comes first.
type quota struct {
	count    int
	started  time.Time
	duration time.Duration
	taken    atomic.Int64
}

func newQuota(count int, duration time.Duration) *quota {
	return &quota{count: count, started: time.Now(), duration: duration}
}

// jobs yields numbers from 0 up, each to one worker only. However short the time, there is one job.
func (q *quota) jobs(yield func(int) bool) {
	for q.taken.Load() == 0 || time.Since(q.started) < q.duration {
		i := int(q.taken.Add(1)) - 1
		if i >= q.count || !yield(i) {
			return
		}
	}
}

func (q *quota) done() int { return min(int(q.taken.Load()), q.count) }

// rate is the jobs per second up to now.
func (q *quota) rate() float64 { return float64(q.done()) / time.Since(q.started).Seconds() }

func inParallel(workers int, work func() error) error {
	var group errgroup.Group
	for range workers {
		group.Go(work)
	}
	return group.Wait()
}

// medianTime repeats a step for one round, and returns the median of the times that it reports.
func (s *server) medianTime(step func() (time.Duration, error)) (float64, error) {
	var times []float64
	for range newQuota(5000, s.roundTime).jobs {
		took, err := step()
		if err != nil {
			return 0, err
		}
		times = append(times, inMilliseconds(took))
	}
	return median(times), nil
}

func inMilliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// sendMany sends the quota's mails over kept connections.
func (s *server) sendMany(connections int, q *quota, mailAt func(int) *mail) error {
	return inParallel(connections, func() error {
		conn, err := dialSMTP(s.smtpAddr)
		if err != nil {
			return err
		}
		defer conn.Close()
		for i := range q.jobs {
			m := mailAt(i)
			if err := conn.send(m.to, m); err != nil {
				return err
			}
		}
		return conn.quit()
	})
}

// sendAll sends the mails in order for at most limit, and returns the quota, which counts those that were sent.
func (s *server) sendAll(connections int, mails []*mail, limit time.Duration) (*quota, error) {
	q := newQuota(len(mails), limit)
	return q, s.sendMany(connections, q, func(i int) *mail { return mails[i] })
}

// sendOne sends a mail on a connection of its own.
func (s *server) sendOne(to string, m *mail) error {
	conn, err := dialSMTP(s.smtpAddr)
	if err != nil {
		return err
	}
	if err := conn.send(to, m); err != nil {
		conn.Close()
		return err
	}
	return conn.quit()
}

// fill sends the mails that the store begins with, and waits until the server is idle.
func (s *server) fill() error {
	if s.stored == 0 {
		return nil
	}
	q := newQuota(s.stored, time.Hour)
	if err := s.sendMany(16, q, func(i int) *mail { return s.mails.build(i, small) }); err != nil {
		return err
	}
	if err := s.spotCheck(s.stored, factsOf); err != nil {
		return err
	}
	return s.waitUntilIndexed()
}

// newAddress returns an address that no mail on this server has.
func (s *server) newAddress() string { return fmt.Sprintf("visitor%d@example.com", s.serial.Add(1)) }

// nextStored picks another stored mail at each call, in long strides, so that a cache of recent answers cannot help.
func (s *server) nextStored() facts {
	const stride = 7919 // a prime, so that every mail is reached
	return factsOf(int(s.serial.Add(1) * stride % int64(s.stored)))
}

// scaled fits a count that suits a round of half a second to the round time that was asked for.
func (s *server) scaled(count int) int { return max(1, int(float64(count)*2*s.roundTime.Seconds())) }
