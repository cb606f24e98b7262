package shell

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/client"
)

// Inbox prints a new address, or the ID of a lease.
type Inbox struct {
	Connection
	RunID   string `env:"-" name:"run" placeholder:"ID" help:"The run that the inbox belongs to. Default: CATCHER_RUN, or else the CI job's."`
	Label   string `env:"-" placeholder:"TEXT" help:"A name for people, such as the test's."`
	Address string `env:"-" placeholder:"ADDRESS" help:"Lease this address, and print the lease's ID for the other commands."`
	TTL     Wait   `env:"-" placeholder:"10m" help:"How long the lease lasts without use."`
	Wait    Wait   `env:"-" placeholder:"0s" help:"How long to queue while another holds the address."`
	Quiet   Wait   `env:"-" placeholder:"5s" help:"If the lease ends before it got its mail, how long the address stays closed for that mail; 0 is not at all."`
	Domain  string `env:"-" placeholder:"DOMAIN" help:"Generate the address at this domain. Default: the server's."`
	JSON    bool   `env:"-" help:"Print the whole inbox as JSON."`
}

// AfterApply is called by kong. Without it, --address "$UNSET" would print a new address in place of a lease's ID.
func (*Inbox) AfterApply(parsed *kong.Context) error { return refuseEmptyFlags(parsed, "address") }

func (cmd *Inbox) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		inbox, err := c.Inbox(console.Ctx, client.InboxOptions{
			Run:     cmd.RunID,
			Label:   cmd.Label,
			Address: cmd.Address,
			TTL:     time.Duration(cmd.TTL),
			Wait:    time.Duration(cmd.Wait),
			Quiet:   time.Duration(cmd.Quiet),
			Domain:  cmd.Domain,
		})
		if err != nil {
			return err
		}
		if cmd.JSON {
			return printJSON(console.Stdout, inbox.JSON)
		}
		if isLease := !inbox.ExpiresAt.IsZero(); isLease {
			// Once this lease has ended, its address names the next holder's.
			return printLine(console.Stdout, inbox.ID)
		}
		return printLine(console.Stdout, inbox.Address)
	})
}

// inboxArgument names an inbox, as an argument or with the flag that the other commands use.
type inboxArgument struct {
	Connection
	Name  string `arg:"" optional:"" name:"inbox" help:"What catcher inbox printed: an address or an ID."`
	Inbox string `env:"-" placeholder:"INBOX" help:"The same, as a flag."`
}

func (a inboxArgument) find(ctx context.Context, c *client.Client) (*client.Inbox, error) {
	name := strings.TrimSpace(a.Name + a.Inbox)
	hasBoth := a.Name != "" && a.Inbox != ""
	if name == "" || hasBoth {
		return nil, errors.New("name one inbox, by its address or ID")
	}
	return c.FindInbox(ctx, name)
}

// Trigger makes an inbox's earlier mail stop counting.
type Trigger struct{ inboxArgument }

func (cmd *Trigger) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		inbox, err := cmd.find(console.Ctx, c)
		if err != nil {
			return err
		}
		return inbox.Trigger(console.Ctx)
	})
}

// Release ends an inbox.
type Release struct{ inboxArgument }

func (cmd *Release) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		inbox, err := cmd.find(console.Ctx, c)
		if isRefusal(err, "lease_ended") {
			return nil // a lease may expire before a script cleans up
		}
		if err != nil {
			return err
		}
		return inbox.Release(console.Ctx)
	})
}
