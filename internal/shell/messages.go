package shell

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/client"
)

// List prints mail, without claiming it.
type List struct {
	Connection
	Filter Filter `embed:""`
	Limit  int    `env:"-" placeholder:"50" help:"The most mails to list."`
	Before string `env:"-" placeholder:"CURSOR" help:"Mail that came before this cursor, to page back."`
	Wait   Wait   `env:"-" placeholder:"0s" help:"How long to wait while nothing matches."`
	JSON   bool   `env:"-" help:"Print the mail and the cursor as JSON."`
}

func (cmd *List) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		filter, err := cmd.Filter.resolve(console.Ctx, c)
		if err != nil {
			return err
		}
		list, err := c.List(console.Ctx, client.ListOptions{
			Filter: filter, Limit: cmd.Limit, Before: cmd.Before, Wait: time.Duration(cmd.Wait),
		})
		if err != nil {
			return err
		}
		if cmd.JSON {
			return printJSON(console.Stdout, list.JSON)
		}
		var lines strings.Builder
		for _, m := range list.Messages {
			fmt.Fprintf(&lines, "%s\t%s\t%s\t%s\t%s\n", m.ID, m.ReceivedAt.Format(time.RFC3339),
				printable(m.From.Address), printable(strings.Join(m.Envelope.To, ",")), printable(m.Subject))
		}
		_, err = io.WriteString(console.Stdout, lines.String())
		return err
	})
}

// Send delivers files, and prints each mail's ID.
type Send struct {
	Connection
	Files []string `arg:"" name:"file" help:"Mail as .eml files; - is standard input."`
	To    []string `env:"-" placeholder:"ADDRESS" help:"The envelope recipients. Default: those in To, Cc and Bcc."`
	From  string   `env:"-" placeholder:"ADDRESS" help:"The envelope sender. Default: the one in From."`
	JSON  bool     `env:"-" help:"Print each stored mail as JSON."`
}

func (cmd *Send) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		for _, file := range cmd.Files {
			if err := cmd.send(console, c, file); err != nil {
				return err
			}
		}
		return nil
	})
}

func (cmd *Send) send(console *Console, c *client.Client, file string) error {
	mail, err := console.readFile(file)
	if err != nil {
		return err
	}
	stored, err := c.Send(console.Ctx, mail, client.Envelope{From: cmd.From, To: cmd.To})
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if len(stored.Envelope.To) == 0 {
		fmt.Fprintf(console.Stderr,
			"catcher: %s was stored, but names no recipient, so no inbox gets it; give one with --to\n", printable(file))
	}
	if cmd.JSON {
		return printJSON(console.Stdout, stored.JSON)
	}
	return printLine(console.Stdout, stored.ID)
}
