// Package metrics serves counters in Prometheus' text format. It avoids the client library, which would cost
// megabytes of idle memory. No name or label comes from outside, so nothing needs escaping.
package metrics

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// Paths are the patterns to mount the handler on.
var Paths = []string{"GET /metrics"}

// New returns the handler for Paths. It runs no query.
func New(mails *mail.Service, claims *handoff.Claims, webhooks, forwards *follow.Outcomes) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var p page
		totals := mails.Stats()
		stored, _ := mails.Counts()
		_, size := mails.Database()
		p.single("messages_received_total", "counter", "Mails stored since the start.", totals.Accepted)
		p.single("smtp_refusals_total", "counter",
			"SMTP commands that were refused, and transactions that were interrupted.", totals.Refused)
		p.single("messages_stored", "gauge", "Mails in the database.", stored)
		p.single("database_size_bytes", "gauge", "Size of the database and its write-ahead log.", size)
		p.claims(claims.Counts())
		p.outcomes("webhooks_total", "Webhooks", webhooks)
		p.outcomes("forwards_total", "Forwarded mails", forwards)
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(p.text.Bytes()) // fails only when the client has disconnected
	})
}

type page struct {
	text bytes.Buffer
	name string // of the family being written
}

func (p *page) family(name, kind, help string) {
	p.name = "catcher_" + name
	fmt.Fprintf(&p.text, "# HELP %s %s\n", p.name, help)
	fmt.Fprintf(&p.text, "# TYPE %s %s\n", p.name, kind)
}

// sample adds a line. suffix follows the family's name, and includes any labels.
func (p *page) sample(suffix string, value any) {
	fmt.Fprintf(&p.text, "%s%s %v\n", p.name, suffix, value)
}

func (p *page) single(name, kind, help string, value int64) {
	p.family(name, kind, help)
	p.sample("", value)
}

func (p *page) claims(counts *handoff.ClaimCounts) {
	p.family("claims_total", "counter", "Claims that have ended, by verdict.")
	for _, verdict := range verdict.Verdicts {
		p.sample(`{verdict="`+string(verdict)+`"}`, counts.ByVerdict[verdict].Load())
	}
	p.family("claim_wait_seconds", "histogram", "How long claims took, whatever their verdict.")
	var count int64 // buckets are cumulative
	for i, bound := range counts.WaitBounds {
		count += counts.Waits[i].Load()
		p.sample(fmt.Sprintf(`_bucket{le="%v"}`, bound.Seconds()), count)
	}
	count += counts.Waits[len(counts.WaitBounds)].Load()
	p.sample(`_bucket{le="+Inf"}`, count)
	p.sample("_sum", float64(counts.WaitedMs.Load())/1000)
	p.sample("_count", count)
}

func (p *page) outcomes(name, what string, counts *follow.Outcomes) {
	p.family(name, "counter", what+" that were delivered, attempts that failed, and mails that were dropped.")
	p.sample(`{outcome="delivered"}`, counts.Delivered.Load())
	p.sample(`{outcome="failed"}`, counts.Failed.Load())
	p.sample(`{outcome="dropped"}`, counts.Dropped.Load())
}
