package smtp_test

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/fault"
)

func TestFaultOnARunThatOnlyTheHeaderNames(t *testing.T) {
	const marked, other = "X-Run-Id: Nightly\r\n\r\nHello\r\n", "Subject: [run:other]\r\n\r\nHello\r\n"
	for _, way := range []struct{ name, content, accepted string }{
		{"DATA", data + marked + dot, "354 "},
		{"BDAT", bdat(marked, " LAST"), ""},
		{"subject", data + "Subject: Hi [run:nightly]\r\n\r\n" + dot, "354 "},
	} {
		for _, tt := range []struct {
			name     string
			rule     fault.Request
			code     string
			closes   bool
			attempts []string
		}{
			{"refuse", fault.Request{Reply: 451}, "451", false, []string{"451 buyer@example.com: 451 4.0.0 Refused"}},
			{"delay", fault.Request{DelayMs: 1}, "250", false, nil},
			{"drop", fault.Request{Drop: true}, "", true, []string{"0 buyer@example.com: a fault rule"}},
			{"421 closes", fault.Request{Reply: 421}, "421", true, []string{"421 buyer@example.com: 421"}},
		} {
			t.Run(way.name+"/"+tt.name, func(t *testing.T) {
				srv := start(t, setup{})
				tt.rule.Run, tt.rule.Times = "nightly", new(1)
				srv.addFault(t, tt.rule)
				c := srv.dial(t)
				c.play(envelope+data+other+dot, "250 250 250 354 250")
				c.play(from+to+way.content, strings.TrimSpace("250 250 "+way.accepted+tt.code))
				if tt.closes {
					c.wantClosed()
					c = srv.dial(t)
					c.play(ehlo, "250")
				}
				srv.wantAttempts(t, tt.attempts...)
				c.play(from+to+way.content+quit, "250 250 "+way.accepted+"250 221")
				if got, want := len(srv.mails(t)), 3-len(tt.attempts); got != want || len(srv.services.Faults.Rules()) != 0 {
					t.Errorf("%d mails and faults %v, want %d and none", got, srv.services.Faults.Rules(), want)
				}
			})
		}
	}
}

func TestTimesCountsDeliveries(t *testing.T) {
	const three = "RCPT TO:<a+run-r@example.com>\r\nRCPT TO:<b+run-r@example.com>\r\nRCPT TO:<c@example.org>\r\n"
	for _, tt := range []struct {
		name        string
		rule        fault.Request
		mail, codes string
	}{
		{"domain", fault.Request{To: "*@example.com", Reply: 451}, body, "451 451 250 354 250"},
		{"run", fault.Request{Run: "r", Reply: 451}, body, "451 451 250 354 250"},
		{"run in the header too", fault.Request{Run: "r", Reply: 451}, "X-Run-Id: r\r\n\r\n", "451 451 250 354 451"},
		{"delay", fault.Request{Run: "r", DelayMs: 1}, "X-Run-Id: r\r\n\r\n", "250 250 250 354 250"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			srv := start(t, setup{})
			tt.rule.Times = new(2)
			srv.addFault(t, tt.rule)
			c, delivery := srv.dial(t), from+three+data+tt.mail+dot
			c.play(ehlo+delivery, "250 250 "+tt.codes)
			if rules := srv.services.Faults.Rules(); len(rules) != 1 || rules[0].Hits != 1 {
				t.Fatalf("after one delivery, faults = %+v, want one with one hit", rules)
			}
			c.play(delivery, "250 "+tt.codes)
			c.play(delivery, "250 250 250 250 354 250")
		})
	}
}
