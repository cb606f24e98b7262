package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/shell"
)

const description = `A mail catcher for tests. A test gets the right mail, exactly once, or is told why not.

With no command, catcher serves. For the server's flags, such as --smtp, --http and --db, run: catcher serve --help`

// commands is the command line, except for the client commands.
type commands struct {
	Serve    serveCommand     `cmd:"" default:"withargs" help:"Receive mail, and serve the inspector and the API. This is the default."`
	Health   healthCommand    `cmd:"" aliases:"readyz" help:"Exit 0 if the catcher with these settings can accept mail."`
	Sendmail sendmailCommand  `cmd:"" passthrough:"" help:"Pass a mail from standard input to a catcher, as sendmail would."`
	Version  kong.VersionFlag `help:"Print the version." env:"-"`

	legacyCommands
}

// clientCommand is a command that calls a running catcher.
type clientCommand struct {
	name    string
	command any
	help    string
}

func clientCommands() []clientCommand {
	return []clientCommand{
		{"inbox", &shell.Inbox{}, "Print a new address, or lease a fixed one and print the lease's ID."},
		{"trigger", &shell.Trigger{}, "Make an inbox's earlier mail stop counting."},
		{"code", &shell.Code{}, "Wait for a mail, claim it, and print its code."},
		{"link", &shell.Link{}, "Wait for a mail, claim it, and print its link."},
		{"claim", &shell.Claim{}, "Wait for a mail, claim it, and print the receipt."},
		{"expect", &shell.Expect{}, "Check that an exact number of mails arrive."},
		{"release", &shell.Release{}, "End an inbox; its mail stays."},
		{"list", &shell.List{}, "List mail."},
		{"show", &shell.Show{}, "Print a mail's summary and text: by default the newest."},
		{"send", &shell.Send{}, "Deliver .eml files."},
		{"check", &shell.Check{}, "Find what is wrong with .eml files or a filter's mail."},
		{"report", &shell.Report{}, "Print a run's report."},
		{"export", &shell.Export{}, "Save mail as .eml files."},
		{"backup", &shell.Backup{}, "Save a copy of the database, which catcher --db FILE opens."},
		{"mcp", &mcpCommand{}, "Serve the tools for agents on standard input and output."},
	}
}

// parse fills cli from the arguments and the environment, and returns the selected command.
func parse(cli *commands, console *shell.Console, args []string) (*kong.Context, error) {
	args, err := cli.Serve.legacy.read(args)
	if err != nil {
		return nil, err
	}
	options := []kong.Option{
		kong.Name("catcher"),
		kong.Description(description),
		kong.Writers(console.Stdout, console.Stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Groups{"client": "Commands for a running catcher, found through CATCHER_URL:"},
		kong.Vars{"host": defaultHost(), "db": defaultDatabase(), "version": version()},
		kong.DefaultEnvars("CATCHER"),
		kong.Resolvers(kong.ResolverFunc(cli.Serve.legacy.resolveFlag)),
	}
	for _, c := range clientCommandsFor(args) {
		options = append(options, kong.DynamicCommand(c.name, c.help, "client", c.command))
	}
	parser, err := kong.New(cli, options...)
	if err != nil {
		return nil, err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return nil, withoutVariableValue(err)
	}
	return command, nil
}

// variableValue is how kong repeats a variable in an error: (from envar NAME="value").
const variableValue = `\(from envar (\w+)=".*"\)`

// withoutVariableValue keeps passwords out of logs. Where a value is safe to show, its type's own error quotes it.
func withoutVariableValue(err error) error {
	return errors.New(regexp.MustCompile(variableValue).ReplaceAllString(err.Error(), "(from $1)"))
}

// clientCommandsFor returns only the commands that the arguments need. Building the flags of all of them would add
// 2 MB to the server's idle memory.
func clientCommandsFor(args []string) []clientCommand {
	name := commandName(args)
	wantsHelp := slices.Contains(args, "--help") || slices.Contains(args, "-h")
	if name == "serve" || name == "" && !wantsHelp {
		return nil
	}
	all := clientCommands()
	for _, c := range all {
		if c.name == name {
			return []clientCommand{c}
		}
	}
	return all // for the help page, or to suggest a command
}

// commandName returns "" if the arguments name no command.
func commandName(args []string) string {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return ""
	}
	return args[0]
}
