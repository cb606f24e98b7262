package relay

import (
	"context"
	"errors"
	"fmt"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// forwarder sends a burst over one connection.
type forwarder struct {
	*Relay
	session *session

	id      string   // of the mail in hand
	pending []string // its recipients who have neither got it nor been refused for good
	reached bool     // some have got it
}

// Forward gives the target that passes on each new mail which meets a search, to those of its recipients who are allowed.
func (r *Relay) Forward(search string, outcomes *follow.Outcomes) follow.Target {
	f := &forwarder{Relay: r}
	return follow.Target{
		Name: "relay " + r.options.Server.String(), Search: search, Bare: true, Send: f.send, Rest: f.rest, Log: r.log, Outcomes: outcomes,
	}
}

func (f *forwarder) send(ctx context.Context, m *message.Summary) error {
	if f.id != m.ID {
		f.id, f.reached = m.ID, false
		f.pending, _ = f.options.Allow.split(m.Envelope.To)
	}
	if len(f.pending) == 0 {
		return follow.ErrSkip
	}
	if f.hasPassed(f.box.Open(m).Head()) {
		return fmt.Errorf("%w: this catcher has passed it on before, so forwarding it would loop", follow.ErrRefused)
	}
	mail, err := f.outgoing(m)
	if errors.Is(err, errBadSender) {
		return fmt.Errorf("%w: %w", follow.ErrRefused, err)
	} else if err != nil {
		return err
	}
	if f.session == nil {
		if f.session, err = dial(ctx, f.options); err != nil {
			return err // even a 5xx: it is about our settings, not this mail
		}
	}
	if err = f.transact(mail); err == nil {
		return nil
	}
	f.rest()
	switch {
	case !isPermanent(err):
		return err
	case f.reached:
		f.logRefusal(err)
		return nil
	}
	return fmt.Errorf("%w: %w", follow.ErrRefused, err)
}

// transact sends to the pending recipients that the server accepts, and leaves pending those that it put off.
func (f *forwarder) transact(mail outgoing) error {
	if err := f.session.begin(mail.from); err != nil {
		return err
	}
	var accepted, later []string
	var refused, putOff error
	for _, address := range f.pending {
		switch err := f.session.addRecipient(address); {
		case err == nil:
			accepted = append(accepted, address)
		case isPermanent(err):
			refused = errors.Join(refused, err)
		case replyCode(err) == 0:
			return err
		default:
			later, putOff = append(later, address), err
		}
	}
	if len(accepted) > 0 {
		if err := f.session.finish(mail.content); isPermanent(err) {
			refused = errors.Join(err, refused)
		} else if err != nil {
			return err
		} else {
			f.reached = true
		}
	}
	if f.pending = later; putOff == nil {
		return refused
	}
	if refused != nil {
		f.logRefusal(refused)
	}
	return putOff
}

func (f *forwarder) logRefusal(err error) {
	f.log.Warn("mail not passed on to some recipients", "message_id", f.id, "reason", match.MaskAddresses(err.Error()))
}

func (f *forwarder) rest() {
	if f.session != nil {
		f.session.quit()
		f.session = nil
	}
}

// isPermanent leaves out 530, which asks for a login or TLS (RFC 4954 section 6) and would meet every mail alike.
func isPermanent(err error) bool { return replyCode(err) >= 500 && replyCode(err) != 530 }
