// Command catcher takes an app's mail over SMTP, shows it in a browser, and hands it to tests exactly once.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/shell"
)

type commands struct {
	Serve    serveCommand     `cmd:"" default:"withargs" help:"Take mail and serve the inspector and the API. This is the default."`
	Health   healthCommand    `cmd:"" aliases:"readyz" help:"Exit 0 if the catcher with these settings can accept mail."`
	Sendmail sendmailCommand  `cmd:"" passthrough:"" help:"Pass a mail from standard input to a catcher, as sendmail would."`
	Version  kong.VersionFlag `help:"Print the version." env:"-"`
}

// console is what a command may use of its process.
type console struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
}

const exitUsage = shell.ExitUsage

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	dropEmptyVariables()
	os.Exit(run(&console{ctx, os.Stdin, os.Stdout, os.Stderr}, arguments(os.Args)))
}

// run gives the exit code: that of an error with an ExitCode method, and 1 for any other.
func run(c *console, args []string) int {
	parsed, err := parse(&commands{}, c, args)
	if err != nil {
		fmt.Fprintf(c.stderr, "catcher: %v (see catcher --help)\n", err)
		return exitUsage
	}
	if err = parsed.Run(c, &shell.Console{Ctx: c.ctx, Stdin: c.stdin, Stdout: c.stdout, Stderr: c.stderr}); err == nil {
		return 0
	}
	fmt.Fprintf(c.stderr, "catcher: %v\n", err)
	if coded := kong.ExitCoder(nil); errors.As(err, &coded) {
		return coded.ExitCode()
	}
	return 1
}

func parse(into *commands, c *console, args []string) (*kong.Context, error) {
	args, err := into.readPeer(args)
	if err != nil {
		return nil, err
	}
	parser, err := kong.New(into, append(clientCommands(args), kong.Name("catcher"), kong.Writers(c.stdout, c.stderr), kong.DefaultEnvars("CATCHER"),
		kong.Description("A mail catcher for tests. A test gets the right mail, exactly once, or is told why not.\n\n"+
			"With no command, catcher serves. For the server's flags, such as --smtp, --http and --db, run: catcher serve --help"),
		kong.Groups{"client": "Commands for a running catcher, found through CATCHER_URL:"},
		kong.Resolvers(kong.ResolverFunc(into.Serve.fromPeer)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), defaults(), kong.Vars{"version": version()})...)
	if err != nil {
		return nil, err
	}
	return parser.Parse(args)
}

// dropEmptyVariables makes CATCHER_X= mean the default, as compose files write it for a variable that is not set.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "CATCHER_") {
			_ = os.Unsetenv(name) // cannot fail for a name that is set
		}
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
