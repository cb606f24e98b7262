package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/shell"
)

// clientCommands gives those commands for a running catcher that the arguments can be about. Building the flags of
// all would cost the server idle memory, and each shell command time.
func clientCommands(args []string) (options []kong.Option) {
	type command struct {
		name  string
		flags any
		help  string
	}
	all := []command{
		{"inbox", &shell.Inbox{}, "Print a new address."},
		{"trigger", &shell.Trigger{}, "Make an inbox's earlier mail stop counting."},
		{"code", &shell.Code{}, "Wait for a mail, take it, and print its code."},
		{"link", &shell.Link{}, "Wait for a mail, take it, and print its link."},
		{"claim", &shell.Claim{}, "Wait for a mail, take it, and print the receipt."},
		{"expect", &shell.Expect{}, "Check that exactly so many mails come."},
		{"release", &shell.Release{}, "End an inbox; its mail stays."},
		{"list", &shell.List{}, "List mail."},
		{"send", &shell.Send{}, "Deliver .eml files."},
		{"check", &shell.Check{}, "Find what is wrong with .eml files or a filter's mail."},
		{"report", &shell.Report{}, "Print a run's report."},
		{"mcp", &mcpCommand{}, "Serve the tools for agents on standard input and output."},
	}
	if len(args) == 0 || args[0] == "serve" || strings.HasPrefix(args[0], "-") && !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		return nil
	}
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == args[0] }); i >= 0 {
		all = all[i : i+1]
	}
	for _, c := range all {
		options = append(options, kong.DynamicCommand(c.name, c.help, "client", c.flags))
	}
	return options
}
