package main

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// growthRows time the routes whose cost can follow the store rather than the job. Run them with --tenfold.
func growthRows(stored int) []row {
	lastPage := newest(fmt.Sprintf("%s?start=%d", mailpitNewest, stored-pageSize))
	countsAll := newest(mailpitSearch("is:unread"))
	return []row{
		{name: "delete all of 5, send, search", unit: milliseconds, catcher: switchedTest, mailpit: switchedTest},
		{name: "Mailpit API, the last page", unit: milliseconds, stored: stored, catcher: lastPage, mailpit: lastPage},
		{name: "Mailpit API, a search that counts all mail", unit: milliseconds, stored: stored,
			catcher: countsAll, mailpit: countsAll},
		{name: "tags, with one on " + thousands(stored) + " mails", unit: milliseconds, catcher: tagCounts(stored)},
		{name: "failing claim after delete all", unit: milliseconds, stored: stored, effect: destroys,
			catcher: claimAmongTombstones},
	}
}

// switchedTest is what a suite that was written for Mailpit does in each test.
func switchedTest(s *server) (float64, error) {
	const leftBehind = 5
	mails := s.mails.prebuilt(small, leftBehind)
	return s.medianTime(func() (time.Duration, error) {
		for _, m := range mails[1:] { // the fifth is the last test's own
			if err := s.sendOne(m.to, m); err != nil {
				return 0, err
			}
		}
		m := mails[0]
		started := time.Now()
		_, deleteErr := s.http.call(request{method: http.MethodDelete, path: mailpitNewest}, http.StatusOK, nil)
		sendErr := s.sendOne(m.to, m)
		searchErr := s.expect(query{mailpitByRecipient(m.to), 1, m.subject})
		return time.Since(started), errors.Join(deleteErr, sendErr, searchErr)
	})
}

func tagCounts(count int) measure {
	return func(s *server) (float64, error) {
		tagged := *s.mails.build(1, small)
		tagged.data = append([]byte("X-Tags: nightly\r\n"), tagged.data...)
		if err := s.sendMany(16, newQuota(count, serverTimeout), func(int) *mail { return &tagged }); err != nil {
			return 0, err
		}
		if err := s.waitUntilIndexed(); err != nil {
			return 0, err
		}
		return s.medianTime(func() (time.Duration, error) {
			var list struct{ Tags []struct{ Count int } }
			took, err := s.http.call(get("/v1/tags"), http.StatusOK, &list)
			if err == nil && (len(list.Tags) != 1 || list.Tags[0].Count != count) {
				err = fmt.Errorf("the tags' counts are %v, want one of %d", list.Tags, count)
			}
			return took, err
		})
	}
}

// claimAmongTombstones asks for the newest mail, so that the diagnosis searches all that is remembered of deleted mail.
func claimAmongTombstones(s *server) (float64, error) {
	if _, err := s.http.call(request{method: http.MethodDelete, path: mailpitNewest}, http.StatusOK, nil); err != nil {
		return 0, err
	}
	newestMail := object{"to": factsOf(s.stored - 1).to}
	return failingClaim("deleted", func(facts) object { return newestMail })(s)
}
