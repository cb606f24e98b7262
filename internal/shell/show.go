package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/client"
)

// Show prints one mail, without claiming it.
type Show struct {
	Connection
	ID     *string `arg:"" optional:"" help:"The mail's ID. Default: the newest mail that fits the filter."`
	Filter Filter  `embed:""`
	Wait   Wait    `env:"-" placeholder:"0s" help:"How long to wait while nothing matches."`
	JSON   bool    `env:"-" help:"Print the whole mail as JSON."`
}

func (cmd *Show) Validate() error {
	switch {
	case cmd.ID == nil:
	case strings.TrimSpace(*cmd.ID) == "":
		return errors.New("the ID is empty; leave it out to see the newest mail")
	case strings.Contains(*cmd.ID, "@"):
		return fmt.Errorf("for the newest mail to an address, run: catcher show --to %s", *cmd.ID)
	case cmd.Filter != (Filter{}):
		return errors.New("give an ID or a filter, not both")
	}
	return nil
}

func (cmd *Show) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		id, err := cmd.findID(console.Ctx, c)
		if err != nil {
			return err
		}
		mail, err := c.Message(console.Ctx, id)
		if err != nil {
			return err
		}
		if cmd.JSON {
			return printJSON(console.Stdout, mail.JSON)
		}
		_, err = io.WriteString(console.Stdout, mailSummary(mail)+"\n"+printableLines(mail.Text))
		return err
	})
}

func (cmd *Show) findID(ctx context.Context, c *client.Client) (string, error) {
	if cmd.ID != nil {
		return strings.TrimSpace(*cmd.ID), nil
	}
	mails, err := cmd.listUpToNewest(ctx, c)
	if err != nil {
		return "", err
	}
	if len(mails) == 0 {
		return "", failure("no mail matches; if it is still on its way, add --wait 30s")
	}
	return mails[len(mails)-1].ID, nil
}

// listUpToNewest returns a list that ends with the newest match.
func (cmd *Show) listUpToNewest(ctx context.Context, c *client.Client) ([]client.ListedMessage, error) {
	wait := time.Duration(cmd.Wait)
	if cmd.Filter.After != "" {
		return cmd.Filter.listAll(ctx, c, wait) // with a cursor, the API lists the oldest first
	}
	filter, err := cmd.Filter.resolve(ctx, c)
	if err != nil {
		return nil, err
	}
	page, err := c.List(ctx, client.ListOptions{Filter: filter, Limit: 1, Wait: wait})
	if err != nil {
		return nil, err
	}
	return page.Messages, nil
}

func mailSummary(mail *client.Message) string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%s: %s\n", label, printable(value))
		}
	}
	from := cmp.Or(mail.From.Address, mail.Envelope.From)
	if mail.From.Name != "" {
		from = mail.From.Name + " <" + from + ">"
	}
	line("Subject", mail.Subject)
	line("From", from)
	line("To", strings.Join(mail.Envelope.To, ", "))
	line("Received", mail.ReceivedAt.Format(time.RFC3339))
	line("ID", mail.ID)
	line("Code", mail.Code)
	line("Link", mail.Link)
	for _, file := range mail.Attachments {
		line("Attachment", fmt.Sprintf("%s (%s, %d bytes)", file.Filename, file.ContentType, file.Size))
	}
	for _, warning := range mail.Warnings {
		line("Warning", warning)
	}
	return text.String()
}
