package provider

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/follow"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/message"
)

// simulatorDelay lets the app save the mail's ID from the answer before an event names it.
const simulatorDelay = 250 * time.Millisecond

// Simulators returns the targets that send the events of the providers' simulator addresses.
func (e *Events) Simulators() []follow.Target {
	var targets []follow.Target
	for name, target := range e.urls {
		provider := e.providers[name]
		addresses := provider.SimulatorAddresses()
		if len(addresses) == 0 {
			continue
		}
		targets = append(targets, follow.Target{
			Name:        "simulator " + name + " " + target.String(),
			Search:      searchForDomains(slices.Sorted(maps.Keys(addresses))),
			SkipPreview: true,
			Send:        func(ctx context.Context, m *message.Summary) error { return e.simulate(ctx, provider, m) },
			Log:         e.log.With("provider_events", name),
			Outcomes:    &follow.Outcomes{},
		})
	}
	return targets
}

func searchForDomains(addresses []string) string {
	var terms []string
	for _, address := range addresses {
		_, domain := message.SplitAddress(address)
		terms = append(terms, "to:*@"+domain)
	}
	return strings.Join(slices.Compact(terms), " OR ")
}

// simulate sends an event for each simulator address of a mail. After an error all of them are sent again.
func (e *Events) simulate(ctx context.Context, provider Provider, m *message.Summary) error {
	session, err := e.mails.Session(m)
	if errors.Is(err, mail.ErrNotFound) {
		return follow.ErrSkip
	}
	if err != nil {
		return err
	}
	if session.Protocol != provider.Name() {
		return follow.ErrSkip
	}
	select {
	case <-time.After(time.Until(m.ReceivedAt.Add(simulatorDelay))):
	case <-ctx.Done():
		return ctx.Err()
	}
	for _, recipient := range m.Envelope.To {
		eventType, isSimulator := provider.SimulatorAddresses()[WithoutLabel(recipient)]
		if !isSimulator {
			continue
		}
		status, err := e.Send(ctx, m.ID, eventType, recipient)
		if err != nil {
			return err
		}
		// Sending it again would hold up the events of every later test.
		if status/100 != 2 {
			e.log.Warn("the app refused a delivery event", "message_id", m.ID, "type", eventType, "status", status)
		}
	}
	return nil
}

// WithoutLabel returns an address in canonical form, and without its +label.
func WithoutLabel(address string) string {
	local, domain := message.SplitAddress(message.CanonicalAddress(address))
	name, _, _ := strings.Cut(local, "+")
	return name + "@" + domain
}
