package compat_test

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/compat"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// start serves both APIs on a new database.
func start(t *testing.T) *apitest.Server {
	return apitest.Serve(t, compat.New(servicetest.New(t), compat.Options{}))
}

func TestRoutes(t *testing.T) {
	s := start(t)
	tests := []struct {
		route  string
		status int
		says   string
	}{
		{"GET /api/v1/messages", 200, `"messages":[]`},
		{"GET /api/v2/messages", 200, `"items":[]`},
		{"GET /api/v1/message/latest/sa-check", 404, "not found"},
		{"GET /api/v2/messages/", 200, `"items":[]`},
		{"GET /api/v1/messages/unknown", 404, "null"},
		{"GET /api/v2/outgoing-smtp", 501, "--relay"},
		{"OPTIONS /api/v1/messages", 200, ""},
		{"PUT /api/v1/chaos", 501, "/v1/faults"},
		{"GET /api/v2/jim", 404, "Jim"},
		{"POST /api/v1/messages", 404, "does not serve POST"},
		{"DELETE /api/v1/messages/", 404, "does not serve DELETE"}, // an ID that was not set must not delete all mail
	}
	for _, tt := range tests {
		got := s.Do(tt.route, "")
		if got.Status != tt.status || !strings.Contains(got.Body, tt.says) {
			t.Errorf("%s = %d %s, want %d %s", tt.route, got.Status, got.Body, tt.status, tt.says)
		}
	}
}
