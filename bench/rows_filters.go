package main

import (
	"fmt"
	"net/http"
	"time"
)

// filterRows time each field of catcher's filter, beside Mailpit's search for the same mails.
func filterRows(stored int) []row {
	project := func(m facts) string { return m.project }
	word := func(m facts) string { return m.word }
	wordPart := func(m facts) string { return m.word[1:] }
	domain := func(m facts) string { return "@" + m.domain }
	from := func(m facts) string { return m.from }
	attachment := func(m facts) string { return m.marked().attachment }
	messageID := func(m facts) string { return m.messageID }
	run := func(m facts) string { return m.marked().run }

	itself := func(m facts) query { return query{count: 1, subject: m.subject} }
	marked := func(m facts) query { return itself(m.marked()) }
	several := func(count int, subject string) func(facts) query {
		return func(facts) query { return query{count: count, subject: subject} }
	}
	team, nothing, page := several(mailsPerTeam, ""), several(0, ""), several(pageSize, "")

	rows := []row{
		{name: "filter `inbox`", effect: adds, catcher: inboxFilter},
		{name: "filter `run`", catcher: filters("run", "%s", run, several(mailsPerRunSpan/markedEvery, ""))},
		{
			name:    "filter `to`, a whole domain",
			catcher: filters("to", "*%s", domain, team),
			mailpit: searches("to:%s", domain, team),
		},
		{name: "filter `from`", catcher: filters("from", "%s", from, team), mailpit: searches("from:%s", from, team)},
		{
			name:    "filter `subject`",
			catcher: filters("subject", "%s", project, itself),
			mailpit: searches("subject:%s", project, itself),
		},
		{name: "filter `subjectRegex`", catcher: filters("subjectRegex", `^\w+ .* %s$`, project, itself)},
		{
			name:    "filter `bodyIncludes`",
			catcher: filters("bodyIncludes", "%s", word, itself),
			mailpit: searches("%s", word, itself),
		},
		{
			name:    "filter `attachment`",
			catcher: filters("attachment", "%s", attachment, marked),
			mailpit: searches("has:attachment %s", attachment, marked),
		},
		{
			name:    "filter `header`",
			catcher: filters("header", "Message-ID: <%s>", messageID, itself),
			mailpit: searches("message-id:%s", messageID, itself),
		},
		{
			name:    "filter `about`",
			catcher: filters("about", "%s", fixed("password reset email"), several(pageSize, "Reset your password")),
		},
		{
			name:    "filter `q`, part of a word",
			catcher: filters("q", "%s", wordPart, itself),
			mailpit: searches("%s", wordPart, itself),
		},
		{name: "filter `q`, a common phrase and a negation",
			catcher: filters("q", "%s", fixed(`"for signing up" -invitation`), several(pageSize, "Confirm")),
			mailpit: searches("%s", fixed(`"for signing up" -invitation`), several(pageSize, "Confirm"))},
		{name: "filter `after`", effect: adds, catcher: afterFilter},
		{name: "filter `since`", effect: adds, catcher: sinceFilter(catcherSince), mailpit: sinceFilter(mailpitSince)},
		{
			name:    "search that matches nothing",
			catcher: filters("q", "%s", fixed(absentWord), nothing),
			mailpit: searches("%s", fixed(absentWord), nothing),
		},
		{name: "search that matches everything",
			catcher: filters("q", "%s", fixed(commonWord), page), mailpit: searches("%s", fixed(commonWord), page)},
	}
	for i := range rows {
		rows[i].unit = milliseconds
		rows[i].stored = stored
	}
	return rows
}

func fixed(text string) func(facts) string { return func(facts) string { return text } }

// filters measures one of catcher's filter fields, set to a stored mail's value in the given format.
func filters(field, format string, value func(facts) string, want func(facts) query) measure {
	return timeQuery(func(text string) string { return catcherList(field, text) }, format, value, want)
}

// searches is filters for Mailpit.
func searches(format string, value func(facts) string, want func(facts) query) measure {
	return timeQuery(mailpitSearch, format, value, want)
}

func timeQuery(pathOf func(string) string, format string, value func(facts) string, want func(facts) query) measure {
	return lists(func(_ *server, m facts) query {
		q := want(m)
		q.path = pathOf(fmt.Sprintf(format, value(m)))
		return q
	})
}

// findsNext sends one mail to the address, and measures a list that must hold that mail alone.
func findsNext(s *server, address, path string) (float64, error) {
	m := s.mails.prebuilt(small, 1)[0]
	if err := s.sendOne(address, m); err != nil {
		return 0, err
	}
	return lists(always(query{path, 1, m.subject}))(s)
}

func inboxFilter(s *server) (float64, error) {
	inbox, err := newInbox(s)
	if err != nil {
		return 0, err
	}
	return findsNext(s, inbox.Address, catcherList("inbox", inbox.ID))
}

func afterFilter(s *server) (float64, error) {
	var now struct{ Cursor string }
	if _, err := s.http.call(get("/v1/cursor"), http.StatusOK, &now); err != nil {
		return 0, err
	}
	return findsNext(s, s.newAddress(), catcherList("after", now.Cursor))
}

func catcherSince(t time.Time) string { return catcherList("since", t.UTC().Format(time.RFC3339Nano)) }

func mailpitSince(t time.Time) string { return mailpitSearch(mailpitAfter(t)) }

func sinceFilter(pathOf func(time.Time) string) measure {
	return func(s *server) (float64, error) {
		time.Sleep(2 * time.Millisecond) // Servers keep times to the millisecond: leave the last mail's behind.
		return findsNext(s, s.newAddress(), pathOf(time.Now().Truncate(time.Millisecond)))
	}
}
