// Command catcher takes an app's mail over SMTP, shows it in a browser, and hands it to tests exactly once.
//
// config.go lists the server's settings, and wiring.go builds the server from them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/shell"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	unsetEmptyVariables()
	console := &shell.Console{Ctx: ctx, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(run(console, arguments(os.Args)))
}

// run runs a command and returns the exit code.
func run(console *shell.Console, args []string) int {
	command, err := parse(&commands{}, console, args)
	if err != nil {
		fmt.Fprintf(console.Stderr, "catcher: %v (see catcher --help)\n", err)
		return shell.ExitUsage
	}
	err = command.Run(console)
	if err == nil {
		return 0
	}
	fmt.Fprintf(console.Stderr, "catcher: %v\n", err)
	var withCode kong.ExitCoder
	if errors.As(err, &withCode) {
		return withCode.ExitCode()
	}
	return 1
}

// unsetEmptyVariables makes CATCHER_X= mean the default. Compose files write that for a variable that is not set.
func unsetEmptyVariables() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value == "" && strings.HasPrefix(name, "CATCHER_") {
			_ = os.Unsetenv(name) // cannot fail for a name that is set
		}
	}
}

// releaseVersion is set by the linker in a release's archives and image.
var releaseVersion string

// version returns the release's version, else the one that the go command recorded.
func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "dev"
	}
	return info.Main.Version
}
