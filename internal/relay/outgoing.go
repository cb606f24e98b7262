package relay

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// loopHeader gets one value from each catcher that passes a mail on.
const loopHeader = "X-Catcher-Loop"

var errBadSender = refusal.Invalid("bad_sender", "The mail's envelope sender cannot be passed on; name another with --relay-from.")

// outgoing is a mail as it leaves.
type outgoing struct {
	from    string
	content []byte
}

func (r *Relay) outgoing(m *message.Summary) (outgoing, error) {
	from := cmp.Or(r.options.From, m.Envelope.From)
	if strings.ContainsFunc(from, func(c rune) bool { return c == '<' || c == '>' || unicode.IsSpace(c) || unicode.IsControl(c) }) {
		return outgoing{}, errBadSender
	}
	raw, err := r.box.Raw(m)
	if err != nil {
		return outgoing{}, err
	}
	mail := message.WithoutFields(withCRLF(raw), "Bcc", "Resent-Bcc")
	return outgoing{from, slices.Concat([]byte(loopHeader+": "+r.mark+"\r\n"), mail)}, nil
}

// withCRLF mends bare CRs and LFs, which RFC 5321 section 2.3.8 forbids. Beside a dot, a lax server would take one for
// the end of the mail and the rest for commands, with recipients that the allow-list never saw.
func withCRLF(raw []byte) []byte {
	crlf := []byte("\r\n")
	if lines := bytes.Count(raw, crlf); lines == bytes.Count(raw, crlf[:1]) && lines == bytes.Count(raw, crlf[1:]) {
		return raw
	}
	return regexp.MustCompile(`\r*\n|\r`).ReplaceAllLiteral(raw, crlf)
}

func (r *Relay) hasPassed(head *message.Head) bool {
	return slices.ContainsFunc(head.Values(loopHeader), func(value string) bool { return strings.Contains(value, r.mark) })
}
