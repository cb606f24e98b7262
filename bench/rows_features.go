package main

import (
	"bytes"
	"fmt"
	"net/http"
	"time"
)

// featureRows time what tests and people do beside the main job.
func featureRows(stored int) []row {
	runSize := min(10_000, stored)
	return []row{
		{
			name:     "fetch, 2 kB",
			unit:     milliseconds,
			stored:   stored,
			catcher:  fetchSmall,
			mailpit:  fetchSmall,
			inbucket: fetchSmall,
		},
		{name: "fetch, 1.4 MB", unit: milliseconds, catcher: fetchLarge, mailpit: fetchLarge, inbucket: fetchLarge},
		{
			name:    "failing claim, `no_delivery`",
			unit:    milliseconds,
			stored:  stored,
			effect:  adds,
			catcher: failingClaim("no_delivery", func(m facts) object { return object{"to": m.word + "@example.net"} }),
		},
		{
			name:   "failing claim, `filter_mismatch`",
			unit:   milliseconds,
			stored: stored,
			effect: adds,
			catcher: failingClaim("filter_mismatch",
				func(m facts) object { return object{"to": m.to, "subject": absentWord} }),
		},
		{name: "report on a run of " + thousands(runSize) + " mails", unit: milliseconds, catcher: runReport(runSize)},
		{name: "from MAIL FROM to the WebSocket frame", unit: milliseconds,
			catcher: eventLatency, mailpit: eventLatency, inbucket: eventLatency},
	}
}

func fetchSmall(s *server) (float64, error) {
	return s.medianTime(func() (time.Duration, error) { return s.open(s.nextStored(), s.message) })
}

func fetchLarge(s *server) (float64, error) {
	return s.medianTime(func() (time.Duration, error) {
		m := s.mails.build(int(s.serial.Add(1)), large)
		if err := s.sendOne(m.to, m); err != nil {
			return 0, err
		}
		if err := s.waitUntilIndexed(); err != nil {
			return 0, err
		}
		return s.open(m.facts, s.message)
	})
}

// failingClaim measures a claim that fails at once. Its boundary is before all stored mail, which is the worst case.
func failingClaim(verdict string, filter func(facts) object) measure {
	return func(s *server) (float64, error) {
		return s.medianTime(func() (time.Duration, error) {
			claim := filter(s.nextStored())
			claim["since"] = "2000-01-01T00:00:00Z"
			claim["waitMs"] = 0
			var failed receipt
			took, err := s.http.call(post("/v1/claims", claim), http.StatusFailedDependency, &failed)
			if err == nil && failed.Verdict != verdict {
				err = fmt.Errorf("claim %v: verdict %q, want %q", claim, failed.Verdict, verdict)
			}
			return took, err
		})
	}
}

func runReport(count int) measure {
	return func(s *server) (float64, error) {
		mails := s.mails.prebuilt(small, count)
		err := s.sendMany(16, newQuota(count, serverTimeout), func(i int) *mail {
			m := *mails[i]
			m.to = fmt.Sprintf("reader%d+run-nightly@example.com", i)
			return &m
		})
		if err != nil {
			return 0, err
		}
		if err := s.waitUntilIndexed(); err != nil {
			return 0, err
		}
		return s.medianTime(func() (time.Duration, error) {
			var report struct{ Unclaimed []string }
			took, err := s.http.call(get("/v1/runs/nightly"), http.StatusOK, &report)
			if err == nil && len(report.Unclaimed) != count {
				err = fmt.Errorf("the report has %d unclaimed mails, want %d", len(report.Unclaimed), count)
			}
			return took, err
		})
	}
}

func eventLatency(s *server) (float64, error) {
	events, err := s.subscribe()
	if err != nil {
		return 0, err
	}
	defer events.Close()
	conn, err := dialSMTP(s.smtpAddr)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	return s.medianTime(func() (time.Duration, error) {
		m := s.mails.build(int(s.serial.Add(1)), small)
		started := time.Now()
		err := conn.send(m.to, m)
		for frame := []byte{}; err == nil && !bytes.Contains(frame, []byte(m.project)); {
			_, frame, err = events.ReadMessage()
		}
		return time.Since(started), err
	})
}
