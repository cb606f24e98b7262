package main

import (
	"fmt"
	"net/http"
	"time"
)

// A stream is a flow of mail into an empty server.
type stream struct {
	class       size
	connections int
	most        int // mails in a round of the default length
}

func (in stream) String() string {
	if in.connections == 1 {
		return in.class.name + ", 1 connection"
	}
	return fmt.Sprintf("%s, %d connections", in.class.name, in.connections)
}

func (in stream) mails(s *server) []*mail { return s.mails.prebuilt(in.class, s.scaled(in.most)) }

// accepted is the rate up to the last 250.
func (in stream) accepted(s *server) (float64, error) {
	mails := in.mails(s)
	q, err := s.sendAll(in.connections, mails, s.roundTime)
	if err != nil {
		return 0, err
	}
	rate := q.rate()
	return rate, s.spotCheck(q.done(), func(i int) facts { return mails[i].facts })
}

// searchable is the rate up to when a word search finds the last mail.
func (in stream) searchable(s *server) (float64, error) {
	mails := in.mails(s)
	q, err := s.sendAll(in.connections, mails, s.roundTime)
	if err != nil {
		return 0, err
	}
	err = s.expect(byWord(s, mails[q.done()-1].facts))
	return q.rate(), err
}

// withWaitingClaims is the accepted rate while claims wait on other inboxes, as a share of the rate without them.
func (in stream) withWaitingClaims(count int) measure {
	return func(s *server) (float64, error) {
		without, err := in.accepted(s)
		if err != nil {
			return 0, err
		}
		s.discard()
		if err := s.start(); err != nil {
			return 0, err
		}
		claims, err := beginClaims(s, count)
		if err != nil {
			return 0, err
		}
		with, err := in.accepted(s)
		if err != nil {
			return 0, err
		}
		return 100 * with / without, answerClaims(s, claims)
	}
}

type waitingClaim struct {
	address string
	finish  pendingCall
}

func beginClaims(s *server, count int) ([]waitingClaim, error) {
	claims := make([]waitingClaim, count)
	for i := range claims {
		inbox, err := newInbox(s)
		if err != nil {
			return nil, err
		}
		finish, err := s.http.begin(post("/v1/claims", object{"inbox": inbox.ID, "waitMs": serverTimeout.Milliseconds()}))
		if err != nil {
			return nil, err
		}
		claims[i] = waitingClaim{inbox.Address, finish}
	}
	time.Sleep(s.roundTime / 5) // Nothing signals that the last claim has begun to wait.
	return claims, nil
}

// answerClaims proves that the claims were waiting all along: each now gets its own mail.
func answerClaims(s *server, claims []waitingClaim) error {
	for i, m := range s.mails.prebuilt(small, len(claims)) {
		if err := s.sendOne(claims[i].address, m); err != nil {
			return err
		}
		var claimed receipt
		if _, err := claims[i].finish(http.StatusCreated, &claimed); err != nil {
			return err
		}
		if claimed.Code != m.code {
			return fmt.Errorf("a waiting claim got code %q, want %q", claimed.Code, m.code)
		}
	}
	return nil
}
