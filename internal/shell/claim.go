package shell

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/catcher-mail/catcher/client"
)

// ClaimFlags are shared by claim, code and link. kong finds the filter's hook only through exported fields.
type ClaimFlags struct {
	Connection
	Filter   Filter `embed:""`
	Wait     Wait   `env:"-" placeholder:"30s" help:"How long to wait for the mail; 0 looks once."`
	Pick     string `env:"-" enum:"oldest,newest" default:"oldest" help:"Which unclaimed mail to pick: oldest or newest."`
	MinCount int    `env:"-" placeholder:"N" help:"Pick only once this many mails match, claimed ones included."`
	Test     string `env:"-" placeholder:"NAME" help:"Copied into the receipt."`
	Attempt  int    `env:"-" placeholder:"N" help:"Copied into the receipt."`

	Code codeFlags `embed:"" prefix:"code-" group:"Code"`
	Link linkFlags `embed:"" prefix:"link-" group:"Link"`
}

type codeFlags struct {
	Length  int    `env:"-" aliases:"length" placeholder:"N" help:"The code has this many characters."`
	Pattern string `env:"-" aliases:"pattern" placeholder:"RE2" help:"The code matches this; its first group, if any, is the code."`
}

type linkFlags struct {
	Text        string `env:"-" aliases:"text" placeholder:"TEXT" help:"The link's text includes this."`
	URLIncludes string `env:"-" aliases:"url-includes" placeholder:"TEXT" help:"The link's URL includes this."`
	URLRegex    string `env:"-" aliases:"url-regex" placeholder:"RE2" help:"The link's URL matches this."`
	Host        string `env:"-" aliases:"host" placeholder:"HOST" help:"The link's host is exactly this."`
}

func (f *ClaimFlags) options(ctx context.Context, c *client.Client) (client.ClaimOptions, error) {
	filter, err := f.Filter.resolve(ctx, c)
	if err != nil {
		return client.ClaimOptions{}, err
	}
	options := client.ClaimOptions{
		Filter:   filter,
		Wait:     time.Duration(f.Wait),
		Pick:     f.Pick,
		MinCount: f.MinCount,
		Test:     f.Test,
		Attempt:  f.Attempt,
	}
	if f.Code != (codeFlags{}) {
		options.Code = new(client.CodeSpec(f.Code))
	}
	if f.Link != (linkFlags{}) {
		options.Link = new(client.LinkSpec(f.Link))
	}
	return options, nil
}

// Code prints a mail's code.
type Code struct{ ClaimFlags }

func (cmd *Code) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		options, err := cmd.options(console.Ctx, c)
		if err != nil {
			return err
		}
		code, err := c.Code(console.Ctx, options)
		if err != nil {
			return err
		}
		return printLine(console.Stdout, code)
	})
}

// Link prints a mail's link.
type Link struct{ ClaimFlags }

func (cmd *Link) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		options, err := cmd.options(console.Ctx, c)
		if err != nil {
			return err
		}
		link, err := c.Link(console.Ctx, options)
		if err != nil {
			return err
		}
		return printLine(console.Stdout, link)
	})
}

// Claim prints the receipt, whether or not a mail came.
type Claim struct {
	ClaimFlags
	AnyCode  bool `env:"-" name:"code" group:"Code" help:"Only mail with a code matches."`
	AnyLink  bool `env:"-" name:"link" group:"Link" help:"Only mail with a link to follow matches."`
	Preview  bool `env:"-" help:"Add a few words of each observed mail to a failure's receipt."`
	Redacted bool `env:"-" help:"Print a receipt that is safe for a CI log, with no code, password or link."`
}

func (cmd *Claim) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		options, err := cmd.options(console.Ctx, c)
		if err != nil {
			return err
		}
		options.Preview = cmd.Preview
		if cmd.AnyCode {
			options.Code = new(client.CodeSpec(cmd.Code))
		}
		if cmd.AnyLink {
			options.Link = new(client.LinkSpec(cmd.Link))
		}
		receipt, err := c.Claim(console.Ctx, options)
		if receipt == nil {
			return err
		}
		printErr := cmd.printReceipt(console, receipt)
		return cmp.Or(printErr, err)
	})
}

// printReceipt prints either the receipt or its redacted copy. The answer holds both.
func (cmd *Claim) printReceipt(console *Console, receipt *client.Receipt) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(receipt.JSON, &fields); err != nil {
		return err
	}
	if cmd.Redacted {
		return printJSON(console.Stdout, fields["redacted"])
	}
	delete(fields, "redacted")
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false) // a link's & stays readable
	if err := encoder.Encode(fields); err != nil {
		return err
	}
	return printJSON(console.Stdout, plain.Bytes())
}
