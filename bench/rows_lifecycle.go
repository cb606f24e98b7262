package main

import (
	"errors"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// lifecycleRows time starting, recovering and emptying, and measure memory after load.
func lifecycleRows(stored int) []row {
	backlog := min(10_000, stored)
	const catcherAll, mailpitAll = "/v1/messages?all=true", mailpitNewest
	answered := func(d deletion) time.Duration { return d.took }
	stalled := func(d deletion) time.Duration { return d.slowestMail }
	return []row{
		{name: "start-up, empty", unit: milliseconds, catcher: firstStart, mailpit: firstStart, inbucket: firstStart},
		{
			name:    "start-up, full store",
			unit:    milliseconds,
			stored:  stored,
			effect:  adds,
			catcher: restart,
			mailpit: restart,
		},
		{name: "start-up until searchable, killed after a burst of " + thousands(backlog), unit: milliseconds,
			catcher: recovery(backlog), mailpit: recovery(backlog)},
		{name: "memory after load, full store", unit: megabytes, stored: stored, effect: adds,
			catcher: busyMemory, mailpit: busyMemory, inbucket: busyMemory},
		{name: "delete all while mail arrives", unit: milliseconds, stored: stored, effect: destroys,
			catcher: deletes(catcherAll, answered), mailpit: deletes(mailpitAll, answered)},
		{name: "slowest mail during delete all", unit: milliseconds, stored: stored, effect: destroys,
			catcher: deletes(catcherAll, stalled), mailpit: deletes(mailpitAll, stalled)},
	}
}

func timed(work func() error) (float64, error) {
	started := time.Now()
	err := work()
	return inMilliseconds(time.Since(started)), err
}

func firstStart(s *server) (float64, error) {
	s.discard()
	return timed(s.start)
}

func restart(s *server) (float64, error) {
	s.stop(syscall.SIGTERM)
	took, err := timed(s.start)
	if err != nil {
		return 0, err
	}
	return took, s.expect(byRecipient(s, s.nextStored()))
}

// recovery kills the server at the last 250, before it can have indexed the burst.
func recovery(count int) measure {
	return func(s *server) (float64, error) {
		mails := s.mails.prebuilt(small, count)
		if _, err := s.sendAll(16, mails, serverTimeout); err != nil {
			return 0, err
		}
		s.stop(syscall.SIGKILL)
		return timed(func() error {
			if err := s.start(); err != nil {
				return err
			}
			return s.expect(byWord(s, mails[count-1].facts))
		})
	}
}

// busyMemory brings its own load of mail, look-ups and searches, so that it does not depend on the rows before it.
func busyMemory(s *server) (float64, error) {
	if _, err := s.sendAll(16, s.mails.prebuilt(small, s.scaled(1000)), serverTimeout); err != nil {
		return 0, err
	}
	if err := inParallel(8, func() error { _, err := fetchSmall(s); return err }); err != nil {
		return 0, err
	}
	if err := s.waitUntilIndexed(); err != nil {
		return 0, err
	}
	return s.residentMB()
}

type deletion struct{ took, slowestMail time.Duration }

// deletes empties the store while one sender goes on sending.
func deletes(path string, figure func(deletion) time.Duration) measure {
	return func(s *server) (float64, error) {
		var (
			d       deletion
			deleted atomic.Bool
			sender  errgroup.Group
		)
		mails := s.mails.prebuilt(small, 200)
		sender.Go(func() error {
			for i := 0; i == 0 || !deleted.Load(); i++ {
				started := time.Now()
				if err := s.sendOne(s.newAddress(), mails[i%len(mails)]); err != nil {
					return err
				}
				d.slowestMail = max(d.slowestMail, time.Since(started))
			}
			return nil
		})
		var err error
		d.took, err = s.http.call(request{method: http.MethodDelete, path: path}, http.StatusOK, nil)
		deleted.Store(true)
		if err := errors.Join(err, sender.Wait(), s.sendOne(mails[0].to, mails[0])); err != nil {
			return 0, err
		}
		return inMilliseconds(figure(d)), errors.Join(s.expect(query{path: s.byRecipient(factsOf(0).to)}),
			s.expect(query{path: s.byRecipient(factsOf(s.stored - 1).to)}), s.expect(byRecipient(s, mails[0].facts)))
	}
}
