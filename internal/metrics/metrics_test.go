package metrics_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/metrics"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// start serves the metrics of a new database, with the JSON API to act through.
func start(t *testing.T, webhooks, forwards *follow.Outcomes) *apitest.Server {
	services := servicetest.New(t)
	mux := http.NewServeMux()
	mux.Handle("/metrics", metrics.New(services.Mail, services.Claims, webhooks, forwards))
	mux.Handle("/v1/", api.New(services, api.Options{}))
	return apitest.Serve(t, mux)
}

type sample struct {
	name  string
	value float64
}

// scrape returns the samples in order. Each must follow the TYPE line of its family.
func scrape(t *testing.T, s *apitest.Server) []sample {
	t.Helper()
	var samples []sample
	family := "none"
	for line := range strings.Lines(s.Expect(200, "GET /metrics", "").Body) {
		if strings.HasPrefix(line, "# TYPE ") {
			family = strings.Fields(line)[2]
		}
		if strings.HasPrefix(line, "#") {
			continue
		}
		var next sample
		if _, err := fmt.Sscan(line, &next.name, &next.value); err != nil || !strings.HasPrefix(next.name, family) {
			t.Fatalf("%q is not a sample of %s: %v", line, family, err)
		}
		samples = append(samples, next)
	}
	return samples
}

func TestCounts(t *testing.T) {
	var webhooks, forwards follow.Outcomes
	webhooks.Delivered.Add(4)
	webhooks.Failed.Add(5)
	forwards.Dropped.Add(6)
	s := start(t, &webhooks, &forwards)
	s.Expect(201, "POST /v1/runs", `{"id": "ci"}`)
	s.Deliver("Subject: Hi\n\n", "reader+run-ci@example.com")
	s.Expect(204, "DELETE /v1/messages/"+s.Deliver("Subject: Hi\n\n", "other@example.com"), "")
	s.Expect(201, "POST /v1/claims", `{"run": "ci", "waitMs": 0}`)
	s.Expect(424, "POST /v1/claims", `{"run": "ci", "waitMs": 0}`)

	samples := scrape(t, s)
	for _, want := range []sample{
		{"catcher_messages_received_total", 2},
		{"catcher_messages_stored", 1},
		{"catcher_smtp_refusals_total", 0},
		{`catcher_claims_total{verdict="claimed"}`, 1},
		{`catcher_claims_total{verdict="already_claimed"}`, 1},
		{`catcher_claims_total{verdict="no_delivery"}`, 0},
		{`catcher_claim_wait_seconds_bucket{le="+Inf"}`, 2},
		{"catcher_claim_wait_seconds_count", 2},
		{`catcher_webhooks_total{outcome="delivered"}`, 4},
		{`catcher_webhooks_total{outcome="failed"}`, 5},
		{`catcher_forwards_total{outcome="dropped"}`, 6},
	} {
		if !slices.Contains(samples, want) {
			t.Errorf("%v is missing from %v", want, samples)
		}
	}

	var previous sample
	for _, bucket := range samples {
		if !strings.Contains(bucket.name, "_bucket") {
			continue
		}
		if bucket.value < previous.value {
			t.Errorf("buckets are not cumulative: %v follows %v", bucket, previous)
		}
		previous = bucket
	}
}
