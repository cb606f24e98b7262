package mailpit_test

import (
	"fmt"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
)

// The store is large enough for the index to take part.
func TestSearchCountsAndTagsInAFullStore(t *testing.T) {
	s := start(t)
	for i := range 300 {
		to := fmt.Sprintf("reader+t%03d@example.com", i)
		mail := fmt.Sprintf("To: Zoë <%s>\nReply-To: help%d@example.com\nSubject: Hi\n\nText", to, i%3)
		s.Deliver(mail, to, fmt.Sprintf("Audit%d@example.com", i%2))
	}
	all := apitest.JSON[page](s, 200, "GET /api/v1/messages?limit=0", "")
	if len(all.Messages) != 300 || len(all.Tags) != 300 {
		t.Fatalf("limit=0 returned %d mails and %d tags", len(all.Messages), len(all.Tags))
	}
	for query, want := range map[string]int{
		"to:reader+t007@example.com": 1,
		"to:+t01":                    10,
		"to:ZOË":                     300,
		"to:zoe":                     0,
		"to:audit":                   0,
		"to:":                        300,
		`"to:reader+t007"`:           1,
		"bcc:audit1":                 150,
		"reply-to:help2 !bcc:audit1": 50,
		"addressed:help0":            100,
		"tag:T299":                   1,
		"is:tagged":                  300,
		"is:other":                   0,
		"larger:10":                  300,
		"larger:1.5kb":               0,
		"smaller:1k":                 300,
		"larger:big":                 0,
		"after:2099-01-01T00:00:00Z": 0,
		"-after:2025-01-31":          0,
		"-before:2025-01-31":         300,

		"message-id:" + all.Messages[7].MessageID: 1,
		"before:" + all.Messages[0].Created:       300,
	} {
		got := search(s, query)
		if got.Matches != want || len(got.Messages) != min(want, 5) {
			t.Errorf("%s: %d matches, %d on the page; want %d matches", query, got.Matches, len(got.Messages), want)
		}
		if len(got.Tags) < 100 || len(got.Tags) > 105 {
			t.Errorf("%s: %d tags, want the first 100 and those on the page", query, len(got.Tags))
		}
	}

	tags := func() []string { return apitest.JSON[[]string](s, 200, "GET /api/v1/tags", "") }
	if got := len(tags()); got != 300 {
		t.Errorf("%d tags, want 300", got)
	}
	s.Expect(200, "DELETE /api/v1/search?query=tag:t000", "")
	if got := len(tags()); got != 299 {
		t.Errorf("after a delete, %d tags, want 299", got)
	}
	s.Deliver("X-Tags: again\n\n", "reader@example.com")
	if got := tags()[0]; got != "again" {
		t.Errorf("after a new mail, the first tag is %s", got)
	}
}
