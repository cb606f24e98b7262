package main

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// outgoingRows time webhooks, the relay, faults and metrics.
func outgoingRows() []row {
	return []row{
		{name: "webhooks that arrive from a burst of 20, default settings", unit: percent,
			catcher: webhookShare("--webhook"), mailpit: webhookShare("--webhook-url")},
		{name: "mails sent and their webhooks delivered, no rate limit", unit: perSecond,
			catcher: webhookRate("--webhook"), mailpit: webhookRate("--webhook-url", "--webhook-limit=0")},
		{name: "release to an SMTP server", unit: milliseconds,
			catcher: release("/v1/messages", "/v1/messages/%s/release", catcherRelay()),
			mailpit: release(mailpitNewest, "/api/v1/message/%s/release", mailpitRelay())},
		{name: "mails sent and forwarded to an SMTP server", unit: perSecond,
			catcher: forwardRate(catcherRelay("--forward")), mailpit: forwardRate(mailpitRelay("--smtp-relay-all"))},
		{name: "fault: set, refused, sent again, claimed", unit: milliseconds, catcher: faultRoundTrip},
		{
			name:    "/metrics",
			unit:    milliseconds,
			catcher: scrape("catcher_messages_received_total"),
			mailpit: scrape("mailpit_", "--enable-prometheus=true"),
		},
	}
}

// restartWith adds flags and variables, for a server that no other row shares.
func (s *server) restartWith(flags []string, variables ...string) error {
	s.stop(syscall.SIGTERM)
	plain := s.newProcess
	s.newProcess = func() *exec.Cmd {
		cmd := plain()
		cmd.Args = append(cmd.Args, flags...)
		cmd.Env = append(cmd.Env, variables...)
		return cmd
	}
	return s.start()
}

// burst sends count mails, and returns how many of them reached the sink and when the last did.
func (s *server) burst(count int, to *sink) (arrived int, took time.Duration, err error) {
	mails := s.mails.prebuilt(small, count)
	q := newQuota(count, serverTimeout)
	err = s.sendMany(4, q, func(i int) *mail {
		m := *mails[i]
		m.to = s.newAddress() // one that the relay allows
		return &m
	})
	if err != nil {
		return 0, 0, err
	}
	arrived, last := to.await(count)
	return arrived, last.Sub(q.started), nil
}

func (s *server) burstRate(to *sink) (float64, error) {
	count := s.scaled(1000)
	arrived, took, err := s.burst(count, to)
	if err == nil && arrived != count {
		err = fmt.Errorf("%d of %d mails were passed on", arrived, count)
	}
	return float64(count) / took.Seconds(), err
}

func webhookShare(flag string) measure {
	return withSink(newWebhookSink, func(s *server, to *sink) (float64, error) {
		if err := s.restartWith([]string{flag, "http://" + to.addr}); err != nil {
			return 0, err
		}
		arrived, _, err := s.burst(20, to)
		return 100 * float64(arrived) / 20, err
	})
}

func webhookRate(flag string, more ...string) measure {
	return withSink(newWebhookSink, func(s *server, to *sink) (float64, error) {
		if err := s.restartWith(append([]string{flag, "http://" + to.addr}, more...)); err != nil {
			return 0, err
		}
		return s.burstRate(to)
	})
}

// A relaySetup points a server at an SMTP server.
type relaySetup func(s *server, addr string) error

func catcherRelay(flags ...string) relaySetup {
	return func(s *server, addr string) error {
		return s.restartWith(flags, "CATCHER_RELAY=smtp://"+addr, "CATCHER_RELAY_ALLOW=*@example.com")
	}
}

func mailpitRelay(flags ...string) relaySetup {
	return func(s *server, addr string) error {
		host, port, _ := strings.Cut(addr, ":")
		return s.restartWith(flags, "MP_SMTP_RELAY_HOST="+host, "MP_SMTP_RELAY_PORT="+port)
	}
}

func forwardRate(setup relaySetup) measure {
	return withSink(newSMTPSink, func(s *server, to *sink) (float64, error) {
		if err := setup(s, to.addr); err != nil {
			return 0, err
		}
		return s.burstRate(to)
	})
}

func release(listPath, releasePath string, setup relaySetup) measure {
	return withSink(newSMTPSink, func(s *server, to *sink) (float64, error) {
		if err := setup(s, to.addr); err != nil {
			return 0, err
		}
		if err := s.sendOne(s.newAddress(), s.mails.build(1, small)); err != nil {
			return 0, err
		}
		var list struct{ Messages []struct{ ID string } }
		if _, err := s.http.call(get(listPath), http.StatusOK, &list); err != nil || len(list.Messages) != 1 {
			return 0, fmt.Errorf("list the mail to release: got %v, %w", list, err)
		}
		call := post(fmt.Sprintf(releasePath, list.Messages[0].ID), object{"to": []string{"reader@example.com"}})
		return s.medianTime(func() (time.Duration, error) {
			before := to.count.Load()
			took, err := s.http.call(call, http.StatusOK, nil)
			if err == nil && to.count.Load() != before+1 {
				err = errors.New("the released mail did not arrive")
			}
			return took, err
		})
	})
}

func faultRoundTrip(s *server) (float64, error) {
	return s.medianTime(func() (time.Duration, error) {
		inbox, err := newInbox(s)
		if err != nil {
			return 0, err
		}
		m := s.mails.build(int(s.serial.Add(1)), small)
		started := time.Now()
		_, err = s.http.call(post("/v1/faults", object{"inbox": inbox.ID, "reply": 451, "times": 1}), http.StatusCreated,
			nil)
		if err != nil {
			return 0, err
		}
		if err := s.sendOne(inbox.Address, m); err == nil || !strings.Contains(err.Error(), "451") {
			return 0, fmt.Errorf("the first send should get 451: %w", err)
		}
		if err := s.sendOne(inbox.Address, m); err != nil {
			return 0, err
		}
		_, err = s.http.call(post("/v1/claims", object{"inbox": inbox.ID}), http.StatusCreated, nil)
		return time.Since(started), err
	})
}

func scrape(metric string, flags ...string) measure {
	return func(s *server) (float64, error) {
		if err := s.restartWith(flags); err != nil {
			return 0, err
		}
		return s.medianTime(func() (time.Duration, error) {
			var page string
			took, err := s.http.call(get("/metrics"), http.StatusOK, &page)
			if err == nil && !strings.Contains(page, metric) {
				err = fmt.Errorf("the metrics lack %s", metric)
			}
			return took, err
		})
	}
}
