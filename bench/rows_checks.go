package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

var newsletter = size{name: "100 kB", stories: 73}

// checkRows time the checks that need no network. Mailpit's html-check has only the client support of catcher's.
func checkRows() (rows []row) {
	for _, class := range []size{small, newsletter} {
		rows = append(rows, row{name: "checks, " + class.name, unit: milliseconds,
			catcher: checks(class, "/v1/messages/%s/checks"), mailpit: checks(class, "/api/v1/message/%s/html-check")})
	}
	return rows
}

// checks timeQuery about a new mail each time, so that no answer can come from a cache.
func checks(class size, route string) measure {
	return func(s *server) (float64, error) {
		return s.medianTime(func() (time.Duration, error) {
			m := s.mails.build(int(s.serial.Add(1)), class)
			if err := s.sendOne(m.to, m); err != nil {
				return 0, err
			}
			if err := s.waitUntilIndexed(); err != nil {
				return 0, err
			}
			found, _, err := s.list(byRecipient(s, m.facts))
			if err != nil {
				return 0, err
			}
			var report string
			took, err := s.http.call(get(fmt.Sprintf(route, found[0].ID)), http.StatusOK, &report)
			if err == nil && !strings.Contains(report, "css-border-radius") {
				err = fmt.Errorf("the report lacks border-radius: %.300s", report)
			}
			return took, err
		})
	}
}
