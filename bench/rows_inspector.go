package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// inspectorRows time whole pages. The other servers render in the browser, so they have nothing to compare.
func inspectorRows(stored int) []row {
	return []row{
		{name: "inspector, the list", unit: milliseconds, stored: stored, catcher: listPage(fixed("/"), pageSize)},
		{
			name:    "inspector, a search",
			unit:    milliseconds,
			stored:  stored,
			catcher: listPage(func(m facts) string { return "/?q=" + m.word }, 1),
		},
		{name: "inspector, a message beside the list", unit: milliseconds, stored: stored, catcher: messagePage},
	}
}

func listPage(pathOf func(facts) string, rows int) measure {
	return func(s *server) (float64, error) {
		return s.medianTime(func() (time.Duration, error) {
			var page string
			path := pathOf(s.nextStored())
			took, err := s.http.call(get(path), http.StatusOK, &page)
			got := strings.Count(page, `id="row-`)
			if err == nil && got != rows {
				err = fmt.Errorf("GET %s: %d rows, want %d", path, got, rows)
			}
			return took, err
		})
	}
}

// messagePage opens the Text tab, where the page itself holds the body.
func messagePage(s *server) (float64, error) {
	return s.medianTime(func() (time.Duration, error) {
		return s.open(s.nextStored(), func(_, id string) string { return "/messages/" + id + "?tab=text" })
	})
}
