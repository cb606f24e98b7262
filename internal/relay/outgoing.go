package relay

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
)

// loopHeader gets one value from each catcher that relays a mail.
const loopHeader = "X-Catcher-Loop"

var errBadSender = problem.Invalid("bad_sender",
	"The mail's envelope sender cannot be passed on; name another with --relay-from.")

var anyLineEnd = regexp.MustCompile(`\r*\n|\r`)

// outgoingMail is a mail as it is sent to the relay server.
type outgoingMail struct {
	from    string
	content []byte
}

// prepare loads a mail, removes its Bcc fields and adds our loop header. Its memory is reserved until ctx ends.
func (r *Relay) prepare(ctx context.Context, m *message.Summary) (outgoingMail, error) {
	from := cmp.Or(r.options.From, m.Envelope.From)
	if strings.ContainsFunc(from, breaksMailCommand) {
		return outgoingMail{}, errBadSender
	}
	if err := r.mails.Reserve(ctx, m); err != nil {
		return outgoingMail{}, err
	}
	raw, err := r.mails.Raw(m)
	if err != nil {
		return outgoingMail{}, err
	}
	content := message.WithoutFields(withCRLF(raw), "Bcc", "Resent-Bcc")
	header := []byte(loopHeader + ": " + r.loopID + "\r\n")
	return outgoingMail{from: from, content: slices.Concat(header, content)}, nil
}

// breaksMailCommand reports whether a character could end the address in MAIL FROM early.
func breaksMailCommand(c rune) bool {
	return c == '<' || c == '>' || unicode.IsSpace(c) || unicode.IsControl(c)
}

// withCRLF fixes bare CRs and LFs, which RFC 5321 section 2.3.8 forbids. Beside a dot, a lax server would read one as
// the end of the mail and the rest as commands, with recipients that the allow-list never saw.
func withCRLF(raw []byte) []byte {
	crlf := []byte("\r\n")
	pairs := bytes.Count(raw, crlf)
	if bytes.Count(raw, []byte("\r")) == pairs && bytes.Count(raw, []byte("\n")) == pairs {
		return raw
	}
	return anyLineEnd.ReplaceAllLiteral(raw, crlf)
}

// wasRelayedByUs reports whether the mail has this catcher's loop header.
func (r *Relay) wasRelayedByUs(ctx context.Context, summary *message.Summary) bool {
	m, err := r.mails.Load(ctx, summary, match.PartHead)
	if err != nil {
		return false // sending then fails to read the mail too, and reports why
	}
	values := m.Head.Values(loopHeader)
	return slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, r.loopID) })
}
