package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/smtp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
)

// try sends a mail once, as an app would.
func (c *catcher) try(mail, to string) error {
	return smtp.SendMail(c.bound("smtp").local(), nil, "app@example.com", []string{to}, []byte(mail))
}

// watchFor starts to listen. Each call of the result waits for one more event of the type.
func (c *catcher) watchFor(what event.Type) (await func()) {
	feed, err := c.services.Mail.Follow(match.Filter{}, mail.FeedOptions{Changes: true, SkipPreview: true})
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(feed.Close)
	var events []event.Event
	return func() {
		c.t.Helper()
		ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
		defer cancel()
		for {
			if i := slices.IndexFunc(events, func(e event.Event) bool { return e.Type == what }); i >= 0 {
				events = events[i+1:]
				return
			}
			if events, err = feed.Next(ctx); err != nil {
				c.t.Fatalf("no %s event: %v", what, err)
			}
		}
	}
}

func (c *catcher) wantDiagnosis(filter object, verdict string, words ...string) {
	c.t.Helper()
	filter["waitMs"] = 0
	receipt := c.call("POST /v1/claims", filter).json()
	explanation, _ := receipt["explanation"].(string)
	if receipt["verdict"] != verdict ||
		slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(explanation, word) }) {
		c.t.Errorf("claim %v = %v, %q; want %s with %q", filter, receipt["verdict"], explanation, verdict, words)
	}
}

func TestParallelAppsRetryThroughTheirOwnFaults(t *testing.T) {
	c := start(t)
	var tests sync.WaitGroup
	for i := range 18 {
		run, failures := fmt.Sprint("run", i), i%3
		inbox := c.must(201, "POST /v1/inboxes", object{})
		key, value := "inbox", inbox["id"]
		if i >= 9 {
			key, value = "run", run
		}
		id := ""
		if failures > 0 {
			rule := []object{{"reply": 451}, {"drop": true}, {"reply": 421, "delayMs": 1}}[i/3%3]
			rule[key], rule["times"] = value, failures
			id = c.must(201, "POST /v1/faults", rule)["id"].(string)
		}
		tests.Go(func() {
			failed := 0
			for ; failed < 5 && c.try("X-Run-Id: "+run+"\r\n\r\nHello\r\n", inbox["address"].(string)) != nil; failed++ {
				c.wantDiagnosis(object{key: value}, "smtp_rejected", "a fault rule ("+id+")")
			}
			got := c.call("POST /v1/expectations", object{key: value, "count": 1, "settleMs": 0})
			if failed != failures || got.status != 200 {
				t.Errorf("test %d: %d sends failed, want %d; then %s", i, failed, failures, got.text)
			}
		})
	}
	tests.Wait()
	if left := c.must(200, "GET /v1/faults", nil)["faults"].([]any); len(left) != 0 {
		t.Errorf("faults left: %v", left)
	}
}

func TestAStallIsDiagnosedUntilTheAppGivesUp(t *testing.T) {
	for _, target := range [][2]string{{"to", "buyer@example.com"}, {"run", "slow"}} {
		t.Run(target[0], func(t *testing.T) {
			c := start(t)
			filter := object{target[0]: target[1], "after": c.services.Mail.Cursor()}
			id := c.must(201, "POST /v1/faults", object{target[0]: target[1], "delayMs": 600_000})["id"].(string)
			struck, brokeOff := c.watchFor(event.Fault), c.watchFor(event.Attempt)
			conn, err := net.Dial("tcp", c.bound("smtp").local())
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			fmt.Fprint(conn, "EHLO app\r\nMAIL FROM:<app@example.com>\r\nRCPT TO:<buyer@example.com>\r\n")
			if target[0] == "run" {
				fmt.Fprint(conn, "DATA\r\nSubject: [run:slow]\r\n\r\n.\r\n")
			}
			struck()
			c.wantDiagnosis(filter, "delivery_in_progress", "a fault rule ("+id+") is delaying it")
			c.send("Subject: Untouched\r\n\r\n", "reader@example.com")

			conn.Close()
			brokeOff()
			attempts, _ := c.services.Mail.Attempts(1)
			if stored, _ := c.services.Mail.Counts(); stored != 1 ||
				!strings.Contains(attempts[0].Reason, "hung up while a fault rule ("+id+")") {
				t.Errorf("%d mails after %q, want only the untouched one", stored, attempts[0].Reason)
			}
		})
	}
}

func TestAStalledMailArrivesOverTLS(t *testing.T) {
	c := start(t, "--starttls=127.0.0.1:0")
	c.must(201, "POST /v1/faults", object{"to": "buyer@example.com", "delayMs": 20})
	app, err := smtp.Dial(c.bound("starttls").local())
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	for _, err := range []error{
		app.StartTLS(&tls.Config{InsecureSkipVerify: true}), app.Mail("app@example.com"), app.Rcpt("buyer@example.com"),
		app.Quit(),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFaultEnds(t *testing.T) {
	for name, tt := range map[string]struct {
		lease, fault object
		end          string
	}{
		"when deleted":  {object{}, object{"inbox": "admin@example.com"}, "DELETE /v1/faults/FAULT"},
		"with its time": {object{}, object{"inbox": "admin@example.com", "ttlMs": 1}, ""},
		"with its lease": {object{}, object{"inbox": "admin@example.com"},
			"DELETE /v1/inboxes/admin@example.com"},
		"with its inbox's run":   {object{"run": "r"}, object{"inbox": "admin@example.com"}, "DELETE /v1/runs/r"},
		"with the run it is for": {object{"run": "r"}, object{"run": "r"}, "DELETE /v1/runs/r"},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			changed := c.watchFor(event.Fault)
			tt.lease["address"], tt.fault["reply"] = "admin@example.com", 550
			c.must(201, "POST /v1/inboxes", tt.lease)
			id := c.must(201, "POST /v1/faults", tt.fault)["id"].(string)
			changed()
			if tt.end != "" {
				c.must(204, strings.Replace(tt.end, "FAULT", id, 1), nil)
			}
			changed()
			c.send("X-Run-Id: r\r\n\r\n", "admin@example.com")
		})
	}
}

func TestTheNextHolderOfALapsedLeaseIsUntouched(t *testing.T) {
	c := start(t)
	for ttl, status := 50, 410; status != 201; ttl *= 2 { // on a busy machine, a short lease ends before the fault is set
		first := c.must(201, "POST /v1/inboxes", object{"address": "admin@example.com", "ttlMs": ttl})
		if status = c.call("POST /v1/faults", object{"inbox": first["id"], "reply": 550}).status; status != 201 &&
			status != 410 {
			t.Fatalf("status %d", status)
		}
	}
	c.must(201, "POST /v1/inboxes", object{"address": "admin@example.com", "waitMs": 60_000})
	c.send("Subject: Hi\r\n\r\n", "admin@example.com")
}

func TestBadFaultsAreRefused(t *testing.T) {
	c := start(t)
	for _, rule := range []object{
		{"reply": 451}, {"to": "a@example.com"}, {"to": "a@example.com", "run": "r", "drop": true},
		{"to": " ", "drop": true},
		{"to": "a@example.com", "reply": 250}, {"to": "a@example.com", "reply": 451, "drop": true},
		{"run": "r", "drop": true, "times": 0},
	} {
		c.must(422, "POST /v1/faults", rule)
	}
	c.must(404, "POST /v1/faults", object{"inbox": "nobody@example.com", "drop": true})
	c.must(404, "DELETE /v1/faults/none", nil)
}
