package main

import (
	"github.com/catcher-mail/catcher/client"
	"github.com/catcher-mail/catcher/internal/mcp"
	"github.com/catcher-mail/catcher/internal/shell"
)

type mcpCommand struct{ shell.Connection }

func (cmd *mcpCommand) Run(console *shell.Console) error {
	return cmd.WithClient(func(catcher *client.Client) error {
		return mcp.Forward(console.Ctx, catcher, version(), console.Stdin, console.Stdout)
	})
}
