package main

import (
	"fmt"
	"time"
)

// mainRows time the main job: taking mail in, and handing it to a test.
func mainRows(stored int) []row {
	rows := []row{
		{name: "handoffs, 32 at once", unit: perSecond, stored: stored, effect: adds,
			catcher: handoffs(catcherHandoff), mailpit: handoffs(mailpitHandoff), inbucket: handoffs(inbucketHandoff)},
		{name: "server CPU per handoff", unit: milliseconds, stored: stored, effect: adds,
			catcher: cpuPerHandoff(catcherHandoff), inbucket: cpuPerHandoff(inbucketHandoff)},
		{name: "handoffs, Mailpit's search bounded by `after:`", unit: perSecond, stored: stored, effect: adds,
			catcher: handoffs(catcherHandoff), mailpit: handoffs(mailpitBoundedHandoff)},
		{name: "handoffs, Mailpit through its WebSocket", unit: perSecond, stored: stored, effect: adds,
			catcher: handoffs(catcherHandoff), mailpit: mailpitEventHandoffs},
	}
	streams := []stream{{small, 1, 5000}, {small, 16, 10_000}, {medium, 16, 1500}, {large, 4, 100}}
	for _, in := range streams {
		rows = append(rows, row{name: "accepted, " + in.String(), unit: perSecond,
			catcher: in.accepted, mailpit: in.accepted, inbucket: in.accepted})
	}
	for _, in := range streams {
		rows = append(rows, row{name: "searchable, " + in.String(), unit: perSecond,
			catcher: in.searchable, mailpit: in.searchable})
	}
	waiting := min(1000, stored)
	return append(rows, []row{
		{name: "accepted with " + thousands(waiting) + " waiting claims, against none", unit: percent,
			catcher: streams[1].withWaitingClaims(waiting)},
		{name: "look-up by recipient", unit: milliseconds, stored: stored,
			catcher: lists(byRecipient), mailpit: lists(byRecipient), inbucket: lists(byRecipient)},
		{name: "search by word", unit: milliseconds, stored: stored, catcher: lists(byWord), mailpit: lists(byWord)},
		{
			name:    "newest 50",
			unit:    milliseconds,
			stored:  stored,
			catcher: newest("/v1/messages"),
			mailpit: newest(mailpitNewest),
		},
		{name: "idle memory", unit: megabytes, catcher: idleMemory, mailpit: idleMemory, inbucket: idleMemory},
	}...)
}

// A handoffFunc does a whole handoff: get an address, send a mail on a new connection, end up holding its code.
type handoffFunc func(*server, *mail) (code string, err error)

func handoffs(handoff handoffFunc) measure {
	return func(s *server) (float64, error) {
		q, err := runHandoffs(s, handoff)
		return q.rate(), err
	}
}

func runHandoffs(s *server, handoff handoffFunc) (*quota, error) {
	mails := s.mails.prebuilt(small, s.scaled(2000))
	q := newQuota(len(mails), s.roundTime)
	return q, inParallel(32, func() error {
		for i := range q.jobs {
			code, err := handoff(s, mails[i])
			if err != nil {
				return err
			}
			if code != mails[i].code {
				return fmt.Errorf("code %q, want %q", code, mails[i].code)
			}
		}
		return nil
	})
}

func newest(path string) measure { return lists(always(query{path: path, count: pageSize})) }

func idleMemory(s *server) (float64, error) {
	time.Sleep(s.roundTime)
	return s.residentMB()
}
