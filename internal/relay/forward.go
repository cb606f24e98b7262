package relay

import (
	"context"
	"errors"
	"fmt"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/verdict"
)

// forwarder relays new mail, one at a time. It keeps its connection open during a burst.
type forwarder struct {
	relay  *Relay
	client *client // nil while disconnected

	// These last across the retries of one mail.
	messageID    string
	pending      []string // recipients who have neither received it nor been refused for good
	anyDelivered bool
}

// Forward returns the target that relays each new mail which matches a search, to those of its recipients who are
// allowed.
func (r *Relay) Forward(search string, outcomes *follow.Outcomes) follow.Target {
	f := &forwarder{relay: r}
	return follow.Target{
		Name:        "relay " + r.options.Server.String(),
		Search:      search,
		SkipPreview: true,
		Send:        f.send,
		Disconnect:  f.disconnect,
		Log:         r.log,
		Outcomes:    outcomes,
	}
}

// send tries the mail's pending recipients once. It is called again after any error except follow's own.
func (f *forwarder) send(ctx context.Context, m *message.Summary) error {
	if f.messageID != m.ID {
		f.messageID = m.ID
		f.anyDelivered = false
		f.pending, _ = f.relay.options.Allow.split(m.Envelope.To)
	}
	if len(f.pending) == 0 {
		return follow.ErrSkip
	}
	if f.relay.wasRelayedByUs(ctx, m) {
		return fmt.Errorf("%w: this catcher has passed it on before, so forwarding it would loop", follow.ErrRefused)
	}
	sending, done := context.WithCancel(ctx)
	defer done()
	mail, err := f.relay.prepare(sending, m)
	if errors.Is(err, errBadSender) {
		return fmt.Errorf("%w: %w", follow.ErrRefused, err)
	}
	if err != nil {
		return err
	}

	if f.client == nil {
		f.client, err = dial(ctx, f.relay.options)
		if err != nil {
			return err // retried even after a 5xx, which is about our settings and not this mail
		}
	}
	err = f.sendToPending(mail)
	if err == nil {
		return nil
	}
	f.disconnect()
	switch {
	case !isPermanent(err):
		return err
	case f.anyDelivered:
		f.logRefusal(err)
		return nil
	}
	return fmt.Errorf("%w: %w", follow.ErrRefused, err)
}

// sendToPending sends to the pending recipients that the server accepts. Those that it defers stay pending.
func (f *forwarder) sendToPending(mail outgoingMail) error {
	if err := f.client.mail(mail.from); err != nil {
		return err
	}
	var accepted, deferred []string
	var permanentErr, temporaryErr error
	for _, address := range f.pending {
		err := f.client.rcpt(address)
		switch {
		case err == nil:
			accepted = append(accepted, address)
		case isPermanent(err):
			permanentErr = errors.Join(permanentErr, err)
		case replyCode(err) == 0: // the connection failed
			return err
		default:
			deferred = append(deferred, address)
			temporaryErr = err
		}
	}

	if len(accepted) > 0 {
		err := f.client.data(mail.content)
		switch {
		case err == nil:
			f.anyDelivered = true
		case isPermanent(err):
			permanentErr = errors.Join(err, permanentErr)
		default:
			return err
		}
	}

	f.pending = deferred
	if temporaryErr == nil {
		return permanentErr
	}
	if permanentErr != nil {
		f.logRefusal(permanentErr)
	}
	return temporaryErr
}

func (f *forwarder) logRefusal(err error) {
	f.relay.log.Warn("mail not passed on to some recipients",
		"message_id", f.messageID, "reason", verdict.MaskAddresses(err.Error()))
}

func (f *forwarder) disconnect() {
	if f.client != nil {
		f.client.quit()
		f.client = nil
	}
}
