package shell

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/client"
)

// Inbox prints a new address.
type Inbox struct {
	Connection
	RunID   string `env:"-" name:"run" placeholder:"ID" help:"The run that the inbox belongs to; CATCHER_RUN unless told."`
	Label   string `env:"-" placeholder:"TEXT" help:"A name for people, such as the test's."`
	Address string `env:"-" placeholder:"ADDRESS" help:"Lease this address instead of generating one."`
	TTL     Wait   `env:"-" placeholder:"10m" help:"How long the lease lasts without use."`
	Wait    Wait   `env:"-" placeholder:"0s" help:"How long to queue while another holds the address."`
	JSON    bool   `env:"-" help:"Print the whole inbox as JSON."`
}

func (cmd *Inbox) Run(console *Console) error {
	return cmd.With(func(c *client.Client) error {
		inbox, err := c.Inbox(console.Ctx, client.InboxOptions{
			Run: cmd.RunID, Label: cmd.Label, Address: cmd.Address, TTL: time.Duration(cmd.TTL), Wait: time.Duration(cmd.Wait),
		})
		if err != nil {
			return err
		}
		if cmd.JSON {
			return PrintJSON(console.Stdout, inbox.JSON)
		}
		return printLine(console.Stdout, inbox.Address)
	})
}

// named is an inbox given as an argument or, as the other commands take it, as a flag.
type named struct {
	Connection
	Name  string `arg:"" optional:"" name:"inbox" help:"The inbox's address or ID."`
	Inbox string `env:"-" placeholder:"ADDRESS" help:"The same, as a flag."`
}

func (cmd named) act(ctx context.Context, action func(*client.Inbox, context.Context) error) error {
	return cmd.With(func(c *client.Client) error {
		name := strings.TrimSpace(cmd.Name + cmd.Inbox)
		if name == "" || cmd.Name != "" && cmd.Inbox != "" {
			return errors.New("name one inbox, by its address or ID")
		}
		inbox, err := c.FindInbox(ctx, name)
		if err != nil {
			return err
		}
		return action(inbox, ctx)
	})
}

// Trigger makes an inbox's earlier mail stop counting.
type Trigger struct{ named }

func (cmd *Trigger) Run(console *Console) error { return cmd.act(console.Ctx, (*client.Inbox).Trigger) }

// Release ends an inbox, unless it has ended already, as it may have by the time a script cleans up.
type Release struct{ named }

func (cmd *Release) Run(console *Console) error {
	err := cmd.act(console.Ctx, (*client.Inbox).Release)
	if refused, ok := errors.AsType[*client.RefusedError](err); ok && refused.Name == "lease_ended" {
		return nil
	}
	return err
}
