package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	pageSize   = 50           // the default limit of both catcher and Mailpit
	absentWord = "qzxjvkwpyx" // in no mail
)

// A listing is the mails of any server's list. JSON names match in any case.
type listing []struct{ ID, Subject string }

func (l *listing) UnmarshalJSON(body []byte) error {
	type entries listing
	if body[0] == '[' { // Inbucket
		return json.Unmarshal(body, (*entries)(l))
	}
	var page struct{ Messages entries }
	err := json.Unmarshal(body, &page)
	*l = listing(page.Messages)
	return err
}

// A query is a request for a list, with the right answer: this many mails, each with this in its subject.
type query struct {
	path    string
	count   int
	subject string
}

func (q query) check(found listing) error {
	if len(found) != q.count {
		return fmt.Errorf("GET %s: %d mails, want %d", q.path, len(found), q.count)
	}
	for _, m := range found {
		if !strings.Contains(m.Subject, q.subject) {
			return fmt.Errorf("GET %s: subject %q, want %q in it", q.path, m.Subject, q.subject)
		}
	}
	return nil
}

func (s *server) list(q query) (found listing, took time.Duration, err error) {
	took, err = s.http.call(get(q.path), http.StatusOK, &found)
	if err != nil {
		return nil, 0, err
	}
	return found, took, q.check(found)
}

func (s *server) expect(q query) error {
	_, _, err := s.list(q)
	return err
}

// lists measures a query, each time about another stored mail.
func lists(about func(s *server, m facts) query) measure {
	return func(s *server) (float64, error) {
		return s.medianTime(func() (time.Duration, error) {
			_, took, err := s.list(about(s, s.nextStored()))
			return took, err
		})
	}
}

func byRecipient(s *server, m facts) query { return query{s.byRecipient(m.to), 1, m.subject} }

func byWord(s *server, m facts) query { return query{s.byWord(m.word), 1, m.subject} }

// always is a query that is the same for every mail.
func always(q query) func(*server, facts) query { return func(*server, facts) query { return q } }

// open looks a mail up and then fetches it whole; the time is that of the fetch.
func (s *server) open(m facts, pathOf func(address, id string) string) (time.Duration, error) {
	found, _, err := s.list(byRecipient(s, m))
	if err != nil {
		return 0, err
	}
	var body string
	path := pathOf(m.to, found[0].ID)
	took, err := s.http.call(get(path), http.StatusOK, &body)
	if err == nil && !strings.Contains(body, m.word) {
		err = fmt.Errorf("GET %s: the body lacks %q", path, m.word)
	}
	return took, err
}

// spotCheck looks up the first of count mails, the last, and some between. Not every server can count its store.
func (s *server) spotCheck(count int, factsAt func(int) facts) error {
	const gaps = 8
	for i := range gaps + 1 {
		if err := s.expect(byRecipient(s, factsAt(i*(count-1)/gaps))); err != nil {
			return err
		}
	}
	return nil
}

// waitUntilIndexed waits for background indexing, so that it takes no CPU from the next round. It searches twice,
// since the first search after a burst reads the mail directly and only the second waits for the index.
func (s *server) waitUntilIndexed() error {
	if s.byWord == nil {
		return nil
	}
	nothing := query{path: s.byWord(absentWord)}
	return errors.Join(s.expect(nothing), s.expect(nothing))
}

var sixDigits = regexp.MustCompile(`\b\d{6}\b`)

// codeIn is what a test has to do itself where the server finds no codes.
func codeIn(text string) string { return sixDigits.FindString(text) }
