package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// claimRows time claims and reports at a usual size and at ten times that. The cost of one should stay the same.
func claimRows(stored int) (rows []row) {
	for _, size := range []int{stored / 100, stored / 10} {
		mails := thousands(size) + " mails"
		rows = append(rows,
			row{name: "each claim of " + mails + " to one address, with a Bcc and `about`", unit: milliseconds,
				catcher: claimsInTurn(size)},
			row{name: "handoff to a claim by `about` that waits in a run of " + mails, unit: milliseconds,
				catcher: handoffInRun(size)},
			row{name: "report on 20 failed claims and " + mails + ", for each mail", unit: milliseconds,
				catcher: reportWithFailures(size)},
		)
	}
	return rows
}

// deliverText stores a mail through the API, which can name several recipients.
func deliverText(s *server, subject, text string, to ...string) error {
	raw := "Subject: " + subject + "\r\n\r\n" + text + "\r\n"
	target := "http://" + s.httpAddr + "/v1/messages?to=" + url.QueryEscape(strings.Join(to, ","))
	response, err := http.Post(target, "message/rfc822", strings.NewReader(raw))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		return fmt.Errorf("deliver a mail: status %d", response.StatusCode)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

func deliverReset(s *server, to ...string) error {
	return deliverText(s, "Reset your password", "Your reset code is 481516.", to...)
}

// deliverOrders fills a run with mail that mentions passwords without being about one.
func deliverOrders(s *server, count int) error {
	text := strings.Repeat("One item of your order has shipped.\r\n", 100) + "Forgot your password? Reset it in settings."
	for range count {
		if err := deliverText(s, "Your order", text, "buyer+run-bench@example.com"); err != nil {
			return err
		}
	}
	return nil
}

func claimsInTurn(count int) measure {
	return func(s *server) (float64, error) {
		const address = "reader+run-bench@example.com"
		for range count {
			if err := deliverReset(s, address, "archive@example.com"); err != nil {
				return 0, err
			}
		}
		claim := post("/v1/claims", object{"run": "bench", "to": address, "about": "password reset email", "waitMs": 0})
		started := time.Now()
		for range count {
			if _, err := s.http.call(claim, http.StatusCreated, nil); err != nil {
				return 0, err
			}
		}
		return inMilliseconds(time.Since(started)) / float64(count), nil
	}
}

func handoffInRun(count int) measure {
	return func(s *server) (float64, error) {
		if err := deliverOrders(s, count); err != nil {
			return 0, err
		}
		claim := post("/v1/claims", object{"run": "bench", "about": "password reset email", "waitMs": serverTimeout.Milliseconds()})
		handoff := func() (time.Duration, error) {
			started := time.Now()
			finish, err := s.http.begin(claim)
			if err := errors.Join(err, deliverOrders(s, 1), deliverReset(s, "reader+run-bench@example.com")); err != nil {
				return 0, err
			}
			_, err = finish(http.StatusCreated, nil)
			return time.Since(started), err
		}
		if _, err := handoff(); err != nil { // the first has the whole run to read
			return 0, err
		}
		return s.medianTime(handoff)
	}
}

func reportWithFailures(count int) measure {
	return func(s *server) (float64, error) {
		claim := post("/v1/claims", object{"run": "bench", "about": "password reset email", "waitMs": 0})
		for range 20 {
			if _, err := s.http.call(claim, http.StatusFailedDependency, nil); err != nil {
				return 0, err
			}
		}
		if err := errors.Join(deliverOrders(s, count), deliverReset(s, "reader+run-bench@example.com")); err != nil {
			return 0, err
		}
		var report struct{ Late []object }
		took, err := s.http.call(get("/v1/runs/bench"), http.StatusOK, &report)
		if err == nil && len(report.Late) != 1 {
			err = fmt.Errorf("%d late mails, want 1", len(report.Late))
		}
		return inMilliseconds(took) / float64(count), err
	}
}
