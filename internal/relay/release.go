package relay

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
)

// Release sends one mail now: to all of to or, if any of them is refused, to nobody. Without to, it goes to those of
// its own recipients who are allowed, and the others are skipped.
//
// It goes on when ctx ends, since a caller who has left could not tell whether the mail was sent.
func (r *Relay) Release(ctx context.Context, id string, to []string) (sent, skipped []string, err error) {
	m, err := r.mails.Summary(id)
	if err != nil {
		return nil, nil, err
	}
	explicitRecipients := len(to) > 0
	if !explicitRecipients {
		to = m.Envelope.To
	}
	sent, skipped = r.options.Allow.split(to)
	if len(sent) == 0 || (explicitRecipients && len(skipped) > 0) {
		return nil, nil, problem.New(http.StatusForbidden, "recipient_not_allowed",
			"Nothing was sent: --relay-allow does not cover %.300q. Name only addresses that it covers.",
			strings.Join(skipped, ", "))
	}
	if err := r.sendAndRecord(context.WithoutCancel(ctx), m, sent); err != nil {
		return nil, nil, err
	}
	r.log.Info("mail released", "message_id", m.ID, "recipients", len(sent))
	return sent, skipped, nil
}

func (r *Relay) sendAndRecord(ctx context.Context, m *message.Summary, to []string) error {
	sending, done := context.WithCancel(ctx)
	defer done()
	mail, err := r.prepare(sending, m)
	if err != nil {
		return err
	}
	releaseID, err := r.releases.Begin(m, to, r.Server())
	if err != nil {
		return err
	}
	sendErr := r.sendToAll(ctx, mail, to)
	outcome, reason := outcomeOf(sendErr)
	if err := r.releases.Finish(m, releaseID, outcome, reason); err != nil {
		// The caller still gets the server's answer. An error would make them send the mail again.
		r.log.Error("cannot record the outcome of a release", "message_id", m.ID, "error", err)
	}
	switch outcome {
	case message.ReleaseFailed:
		return problem.New(http.StatusBadGateway, "relay_failed", "%s did not accept the mail: %s.", r.Server(), reason)
	case message.ReleaseUnknown:
		return problem.New(http.StatusBadGateway, "relay_failed", "%s may have the mail: %s.", r.Server(), reason)
	}
	return nil
}

func outcomeOf(err error) (outcome message.ReleaseOutcome, reason string) {
	switch {
	case err == nil:
		return message.ReleaseSent, ""
	case errors.Is(err, errNoFinalReply):
		return message.ReleaseUnknown, err.Error()
	}
	return message.ReleaseFailed, err.Error()
}

// sendToAll sends the content only if the server accepts every recipient.
func (r *Relay) sendToAll(ctx context.Context, mail outgoingMail, to []string) error {
	c, err := dial(ctx, r.options)
	if err != nil {
		return err
	}
	defer c.quit()
	if err := c.mail(mail.from); err != nil {
		return err
	}
	for _, address := range to {
		if err := c.rcpt(address); err != nil {
			return err
		}
	}
	return c.data(mail.content)
}
