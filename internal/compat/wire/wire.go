// Package wire holds what Mailpit's and MailHog's APIs have in common.
package wire

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/textproto"
	"net/url"
	"strconv"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

// Handler answers a request, or gives the error to answer with.
type Handler func(http.ResponseWriter, *http.Request) error

// JSON answers 200 with a value.
func JSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // fails only when the caller has gone
	return nil
}

// BadRequest refuses with 400, which both peers use for any mistake.
func BadRequest(format string, args ...any) error {
	return refusal.New(http.StatusBadRequest, "bad_request", format, args...)
}

// DefaultLimit is the size of a page unless told.
const DefaultLimit = 50

// Paging reads start and limit. Both peers pass over a value that is no count.
func Paging(query url.Values) inbox.Paging {
	count := func(name string, otherwise int) int {
		if n, err := strconv.ParseUint(query.Get(name), 10, 31); err == nil {
			return int(n)
		}
		return otherwise
	}
	return inbox.Paging{Skip: count("start", 0), Limit: count("limit", DefaultLimit)}
}

// Source serves a mail's bytes as they were received.
func Source(w http.ResponseWriter, box *inbox.Inbox, m *message.Summary, contentType string) error {
	raw, err := box.Raw(m)
	if err == nil {
		untrusted.Headers(w, contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(raw)))
		_, _ = w.Write(raw) // fails only when the caller has gone
	}
	return err
}

// MadeUpDomain ends the Message-ID that is shown for a mail that came with none.
const MadeUpDomain = "@catcher.invalid"

// MessageID is never empty, since both peers give each mail one.
func MessageID(m *message.Summary) string { return cmp.Or(m.MessageID, m.ID+MadeUpDomain) }

// Headers gives a mail's fields, and after them those that both peers write into a mail which lacks them.
func Headers(m *message.Summary, head *message.Head) []message.Header {
	all := append([]message.Header{}, head.Headers...)
	for _, added := range []message.Header{
		{Name: "Message-ID", Raw: "<" + MessageID(m) + ">"},
		{Name: "Return-Path", Raw: "<" + m.Envelope.From + ">"},
	} {
		if head.Values(added.Name) == nil {
			all = append(all, added)
		}
	}
	return all
}

// ByName groups undecoded values under names spelled as sent, or else in canonical form.
func ByName(headers []message.Header, canonical bool) map[string][]string {
	values := make(map[string][]string, len(headers))
	for _, h := range headers {
		if canonical {
			h.Name = textproto.CanonicalMIMEHeaderKey(h.Name)
		}
		values[h.Name] = append(values[h.Name], h.Raw)
	}
	return values
}
