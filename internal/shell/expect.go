package shell

import (
	"cmp"
	"errors"
	"time"

	"github.com/catcher-mail/catcher/client"
)

// Expect checks how many mails come.
type Expect struct {
	Connection
	Filter  Filter `embed:""`
	Number  *int   `arg:"" optional:"" name:"count" help:"How many mails should come."`
	Count   *int   `env:"-" placeholder:"N" help:"The same, as a flag."`
	Wait    Wait   `env:"-" placeholder:"30s" help:"How long to wait for them. A count of 0 must state it."`
	Settle  Wait   `env:"-" placeholder:"2s" help:"How long to wait after that for one too many."`
	Test    string `env:"-" placeholder:"NAME" help:"Copied into the run's report."`
	Attempt int    `env:"-" placeholder:"N" help:"Copied into the run's report."`
	JSON    bool   `env:"-" help:"Print the outcome as JSON."`
}

func (cmd *Expect) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		if (cmd.Number == nil) == (cmd.Count == nil) {
			return errors.New("say once how many mails should come, as in: catcher expect 1 --inbox ADDRESS")
		}
		count := *cmp.Or(cmd.Number, cmd.Count)
		filter, err := cmd.Filter.resolve(console.Ctx, c)
		if err != nil {
			return err
		}
		outcome, err := c.ExpectCount(console.Ctx, count, client.ExpectOptions{
			Filter: filter, Wait: time.Duration(cmd.Wait), Settle: time.Duration(cmd.Settle),
			Test: cmd.Test, Attempt: cmd.Attempt,
		})
		if outcome != nil && cmd.JSON {
			printErr := printJSON(console.Stdout, outcome.JSON)
			return cmp.Or(printErr, err)
		}
		return err
	})
}
