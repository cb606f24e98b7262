package main

import (
	"fmt"
	"slices"
	"time"
)

// smallStore is what a developer's own catcher typically holds.
const smallStore = 200

// dropInRows send the same Mailpit requests to both servers.
func dropInRows(stored int) []row {
	jobs := []struct {
		name    string
		measure measure
	}{
		{"list", newest(mailpitNewest)},
		{
			"search by address",
			lists(func(_ *server, m facts) query { return query{mailpitByRecipient(m.to), 1, m.subject} }),
		},
		{"search by word", lists(func(_ *server, m facts) query { return query{mailpitSearch(m.word), 1, m.subject} })},
		{"fetch", func(s *server) (float64, error) {
			return s.medianTime(func() (time.Duration, error) { return s.open(s.nextStored(), mailpitMessage) })
		}},
	}
	var rows []row
	for _, count := range slices.Compact([]int{smallStore, stored}) {
		for _, job := range jobs {
			rows = append(rows, row{name: fmt.Sprintf("Mailpit API %s, %s stored", job.name, thousands(count)),
				unit: milliseconds, stored: count, catcher: job.measure, mailpit: job.measure})
		}
	}
	return rows
}
