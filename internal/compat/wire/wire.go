// Package wire holds what Mailpit's and MailHog's APIs have in common.
package wire

import (
	"cmp"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

// Handler writes a response, or returns the error to respond with.
type Handler func(http.ResponseWriter, *http.Request) error

// JSON responds 200 with a value.
func JSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	if err := (jsonstream.Encoder{EscapeHTML: true}).Encode(w, value); err != nil {
		abort()
	}
	return nil
}

// abort breaks the connection when a response fails halfway, so that the client does not take a part for the whole.
func abort() { panic(http.ErrAbortHandler) }

// BadRequest returns a 400, which Mailpit and MailHog use for any mistake.
func BadRequest(format string, args ...any) error {
	return problem.New(http.StatusBadRequest, "bad_request", format, args...)
}

// DefaultLimit is the page size of a request without a limit.
const DefaultLimit = 50

// Paging reads the start and limit parameters.
func Paging(query url.Values) mail.ListOptions {
	return mail.ListOptions{
		Skip:  parseCount(query.Get("start"), 0),
		Limit: parseCount(query.Get("limit"), DefaultLimit),
		Count: true,
	}
}

// parseCount ignores a value that is not a count, as Mailpit and MailHog do.
func parseCount(text string, fallback int) int {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return fallback
	}
	return int(n)
}

// Source serves a mail's bytes as they were received.
func Source(w http.ResponseWriter, mails *mail.Service, m *message.Summary, contentType string) error {
	untrusted.Headers(w, contentType)
	w.Header().Set("Content-Length", strconv.FormatInt(m.Size, 10))
	if err := mails.WriteRaw(w, m); err != nil {
		abort()
	}
	return nil
}

// GeneratedDomain ends the Message-ID that is shown for a mail that has none.
const GeneratedDomain = "@catcher.invalid"

// MessageID is never empty, since Mailpit and MailHog add one to each mail.
func MessageID(m *message.Summary) string {
	return cmp.Or(m.MessageID, m.ID+GeneratedDomain)
}

// Headers returns a mail's header fields as Mailpit and MailHog show them: with a Message-ID, and with the envelope
// sender as the Return-Path.
func Headers(m *message.Summary, head *message.Head) []message.Header {
	all := slices.DeleteFunc(slices.Clone(head.Headers), func(h message.Header) bool {
		return strings.EqualFold(h.Name, "Return-Path")
	})
	if head.Values("Message-ID") == nil {
		all = append(all, message.Header{Name: "Message-ID", Raw: "<" + MessageID(m) + ">"})
	}
	return append(all, message.Header{Name: "Return-Path", Raw: "<" + m.Envelope.From + ">"})
}

// ByName groups undecoded values by header name: in canonical form, or else spelled as sent.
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
