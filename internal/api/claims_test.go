package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/api"
	"github.com/catcher-mail/catcher/internal/apitest"
)

type receipt struct{ Verdict, Code, ClaimID, MessageID, RunURL string }

type testInbox struct{ ID, Address string }

func TestAMailIsClaimedOnce(t *testing.T) {
	s := start(t, api.Options{})
	address := apitest.JSON[testInbox](s, 201, "POST /v1/inboxes", "").Address
	id := s.Deliver(codeMail, address)
	claim := `{"inbox": "` + address + `", "waitMs": 0}`

	first := apitest.JSON[receipt](s, 201, "POST /v1/claims", claim, "Idempotency-Key: one")
	if first.MessageID != id || first.Code != "481516" {
		t.Errorf("claim = %+v", first)
	}
	if repeat := apitest.JSON[receipt](s, 201, "POST /v1/claims", claim, "Idempotency-Key: one"); repeat != first {
		t.Errorf("repeat = %+v, want %+v", repeat, first)
	}
	if second := apitest.JSON[receipt](s, 424, "POST /v1/claims", claim); second.Verdict != "already_claimed" {
		t.Errorf("second claim = %+v", second)
	}
	s.Expect(204, "DELETE /v1/claims/"+first.ClaimID, "")
	s.Expect(201, "POST /v1/claims", claim)
}

func TestInboxLifecycle(t *testing.T) {
	s := start(t, api.Options{})
	const lease = `{"address": "admin@example.com"}`
	created := apitest.JSON[testInbox](s, 201, "POST /v1/inboxes", lease, "Idempotency-Key: one")
	if repeat := apitest.JSON[testInbox](s, 201, "POST /v1/inboxes", lease, "Idempotency-Key: one"); repeat != created {
		t.Errorf("repeat = %+v, want %+v", repeat, created)
	}
	s.Expect(409, "POST /v1/inboxes", lease)

	path := "/v1/inboxes/" + created.ID
	s.Deliver(codeMail, created.Address)
	for _, route := range []string{"GET " + path, "POST " + path + "/renew", "POST " + path + "/trigger"} {
		if got := apitest.JSON[testInbox](s, 200, route, ""); got != created {
			t.Errorf("%s = %+v, want %+v", route, got, created)
		}
	}
	got := apitest.JSON[receipt](s, 424, "POST /v1/claims", `{"inbox": "`+created.ID+`", "waitMs": 0}`)
	if got.Verdict != "stale" {
		t.Errorf("claim of mail from before the trigger = %+v", got)
	}
	s.Expect(204, "DELETE "+path, "")
	s.Expect(410, "GET "+path, "")
}

func TestExpectationStatus(t *testing.T) {
	s := start(t, api.Options{})
	cursor := apitest.JSON[struct{ Cursor string }](s, 200, "GET /v1/cursor", "").Cursor
	s.Deliver(codeMail)
	tests := []struct {
		count, status int
		verdict       string
	}{{0, 424, "too_many"}, {1, 200, "met"}, {2, 424, "too_few"}}
	for _, tt := range tests {
		body := fmt.Sprintf(`{"after": %q, "count": %d, "waitMs": 1, "settleMs": 0}`, cursor, tt.count)
		if got := apitest.JSON[receipt](s, tt.status, "POST /v1/expectations", body); got.Verdict != tt.verdict {
			t.Errorf("count %d: verdict = %s, want %s", tt.count, got.Verdict, tt.verdict)
		}
	}
}

func TestRunLifecycle(t *testing.T) {
	s := start(t, api.Options{BasePath: "/mail"})
	s.Expect(201, "POST /v1/runs", `{"id": "ci-1"}`)
	s.Expect(200, "POST /v1/runs", `{"id": "ci-1"}`)
	if got := s.Expect(200, "GET /v1/runs", "").Body; !strings.Contains(got, `"ci-1"`) {
		t.Errorf("runs = %s", got)
	}
	id := s.Deliver(codeMail, "reader+run-ci-1@example.com")

	got := apitest.JSON[receipt](s, 201, "POST /v1/claims", `{"run": "ci-1", "waitMs": 0}`,
		"X-Forwarded-Proto: https", "X-Forwarded-Host: qa.example.com")
	path := "/mail/runs/ci-1?at=" + got.ClaimID + "#at-" + got.ClaimID
	if got.RunURL != "https://qa.example.com"+path {
		t.Errorf("behind a proxy, runUrl = %s", got.RunURL)
	}
	receipts := apitest.JSON[struct{ Receipts []receipt }](s, 200, "GET /v1/runs/ci-1", "").Receipts
	if len(receipts) != 1 || receipts[0].RunURL != s.URL+path || receipts[0].Code == "481516" {
		t.Errorf("the report's receipts = %+v", receipts)
	}

	s.Expect(204, "DELETE /v1/runs/ci-1", "")
	s.Expect(404, "GET /v1/messages/"+id, "")
}

func TestFaultLifecycle(t *testing.T) {
	type fault struct {
		ID    string
		Reply int
	}
	s := start(t, api.Options{})
	created := apitest.JSON[fault](s, 201, "POST /v1/faults", `{"to": "reader@example.com", "reply": 451}`)
	listed := apitest.JSON[struct{ Faults []fault }](s, 200, "GET /v1/faults", "").Faults
	if created.Reply != 451 || !slices.Equal(listed, []fault{created}) {
		t.Errorf("created %+v, listed %+v", created, listed)
	}
	s.Expect(204, "DELETE /v1/faults/"+created.ID, "")
	s.Expect(404, "DELETE /v1/faults/"+created.ID, "")
}
