package mailpit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
)

const addresses = `"From": {"Email": "app@example.com", "Name": "App"}, "To": [{"Email": "reader@example.com"}]`

func TestSend(t *testing.T) {
	type stored struct {
		Subject, Text string
		Tags          []string
		Envelope      struct{ To []string }
		Attachments   []struct{ Filename, URL string }
	}
	s := start(t)
	sent := apitest.JSON[entry](s, 200, "POST /api/v1/send", `{`+addresses+`, "Bcc": ["audit@example.com"],
		"Subject": "Café", "Text": "Hello", "Tags": ["order"],
		"Attachments": [{"Filename": "note.txt", "Content": "c2V2ZW4="}]}`)
	got := apitest.JSON[stored](s, 200, "GET /v1/messages/"+sent.ID, "")
	if got.Subject != "Café" || got.Text != "Hello" || !slices.Equal(got.Tags, []string{"order"}) {
		t.Errorf("stored %+v", got)
	}
	if !slices.Equal(got.Envelope.To, []string{"reader@example.com", "audit@example.com"}) {
		t.Errorf("envelope = %+v", got.Envelope)
	}
	if len(got.Attachments) != 1 || s.Do("GET "+got.Attachments[0].URL, "").Body != "seven" {
		t.Errorf("attachments = %+v", got.Attachments)
	}
}

func TestSentValuesStayText(t *testing.T) {
	const forged = `x\r\nX-Forged: 1`
	s := start(t)
	tests := []struct {
		fields string
		status int
	}{
		{`"Subject": "` + forged + `"`, 200},
		{`"Subject": "` + forged + strings.Repeat(" long", 50) + `"`, 200},
		{`"Cc": [{"Email": "buyer@example.com", "Name": "` + forged + `"}]`, 200},
		{`"Tags": ["` + forged + `"]`, 200},
		{`"Headers": {"X-Note": "` + forged + `"}`, 200},
		{`"Attachments": [{"Content": "data:text/plain;base64,eA==", "Filename": "` + forged + `"}]`, 200},
		{`"Attachments": [{"Content": "eA==", "ContentType": "` + forged + `"}]`, 400},
		{`"Attachments": [{"Content": "eA==", "ContentID": "` + forged + `"}]`, 400},
		{`"Attachments": [{"Content": "%"}]`, 400},
		{`"Headers": {"X-Forged: 1\r\nX": "1"}`, 400},
		{`"Headers": {"subject": "other"}`, 400},
		{`"Bcc": ["buyer@example.com` + forged + `"]`, 400},
		{`"To": []`, 400},
		{`"To": "reader@example.com"`, 400},
	}
	for _, tt := range tests {
		got := s.Do("POST /api/v1/send", "{"+addresses+", "+tt.fields+"}")
		if got.Status != tt.status {
			t.Errorf("%s = %d %s, want %d", tt.fields, got.Status, got.Body, tt.status)
		}
		if got.Status == 400 && !strings.HasPrefix(got.Body, `{"Error":`) {
			t.Errorf("%s: the error is not JSON: %s", tt.fields, got.Body)
		}
		if raw := s.Do("GET /api/v1/message/latest/raw", "").Body; strings.Contains(raw, "\nX-Forged") {
			t.Errorf("%s added a header:\n%s", tt.fields, raw)
		}
	}
}
