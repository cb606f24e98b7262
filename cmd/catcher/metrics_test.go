package main

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/verdict"
)

func TestMetrics(t *testing.T) {
	r := newReceiver(t)
	c := start(t, r.flag())
	want := func(lines ...string) {
		t.Helper()
		page := c.call("GET /metrics", nil).text
		for _, line := range lines {
			if !strings.Contains(page, "\ncatcher_"+line+"\n") {
				t.Errorf("no line catcher_%s in:\n%s", line, page)
			}
		}
	}
	want("messages_received_total 0", `forwards_total{outcome="dropped"} 0`)
	for _, verdict := range verdict.Verdicts {
		want(`claims_total{verdict="` + string(verdict) + `"} 0`)
	}

	after := c.services.Mail.Cursor()
	c.sendSubjects("one")
	second := c.upload("Subject: two\r\n\r\n", "buyer@example.com")
	r.want("one", "two")
	c.must(204, "DELETE "+second, nil)
	c.must(201, "POST /v1/faults", object{"to": "gone@example.com", "reply": 550})
	if c.try("Subject: three\r\n\r\n", "gone@example.com") == nil {
		t.Fatal("the fault did not strike")
	}
	for range 2 { // a repeat is the same claim
		c.must(201, "POST /v1/claims", object{"to": "reader@example.com", "after": after}, "Idempotency-Key", "once")
	}
	want(`claim_wait_seconds_bucket{le="120"} 1`)
	c.must(424, "POST /v1/claims", object{"to": "nobody@example.org", "after": after, "waitMs": 10})
	want("messages_received_total 2", "messages_stored 1", "smtp_refusals_total 1", `claims_total{verdict="claimed"} 1`,
		`claims_total{verdict="no_delivery"} 1`, `claim_wait_seconds_bucket{le="+Inf"} 2`, "claim_wait_seconds_count 2")
	page := c.call("GET /metrics", nil).text
	for _, wrong := range []string{`le="0.005"} 2`, "_sum 0", "size_bytes 0", `webhooks_total{outcome="delivered"} 0`} {
		if strings.Contains(page, wrong+"\n") {
			t.Errorf("the page has %s:\n%s", wrong, page)
		}
	}

	start(t, "--auth=admin:secret").must(401, "GET /metrics", nil)
}
