package wire

import (
	"context"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/relay"
)

// Release sends a mail through the relay, which is nil if there is none. Each of to may have a name.
func Release(ctx context.Context, relayer *relay.Relay, id string, to []string) error {
	if relayer == nil {
		return BadRequest("Nothing was sent: start catcher with --relay and --relay-allow to release mail.")
	}
	if len(to) == 0 {
		return BadRequest("Nothing was sent: name a recipient.")
	}
	var addresses []string
	for _, text := range to {
		parsed := message.ParseAddresses(text)
		if len(parsed) != 1 {
			return BadRequest("Nothing was sent: %.100q is not one address.", text)
		}
		addresses = append(addresses, parsed[0].Address)
	}
	_, _, err := relayer.Release(ctx, id, addresses)
	return err
}
