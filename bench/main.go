// Command bench measures catcher beside Mailpit and Inbucket, through their ports only, and prints a Markdown table.
//
//	go run ./bench --mailpit PATH --inbucket PATH
//
// To measure something new, add a row to one of the rows_*.go files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Catcher   string        `type:"existingfile" placeholder:"PATH" help:"A catcher binary; else this checkout is built."`
	Baseline  string        `type:"existingfile" placeholder:"PATH" help:"Another catcher binary to compare with, such as the last release."`
	Mailpit   string        `type:"existingfile" placeholder:"PATH" help:"A Mailpit binary to compare with."`
	Inbucket  string        `type:"existingfile" placeholder:"PATH" help:"An Inbucket binary to compare with."`
	Tenfold   bool          `help:"Compare with a second catcher whose store is ten times as full."`
	Wide      bool          `help:"Add the rows beyond the main job."`
	Only      string        `placeholder:"REGEXP" help:"Run only the rows, wide ones too, whose name matches."`
	Stored    int           `default:"20000" help:"Mails in the full store; a multiple of 100."`
	Rounds    int           `default:"5" help:"Rounds per row and server; the table shows their median."`
	RoundTime time.Duration `default:"500ms" help:"How long a round goes on starting new work."`
	Quick     bool          `help:"One short round on a small store: a smoke test, not a measurement."`
}

func (o *options) Validate() error {
	if o.Stored < smallStore || o.Stored%mailsPerRunSpan != 0 {
		return fmt.Errorf("--stored %d: want a multiple of %d, at least %d", o.Stored, mailsPerRunSpan, smallStore)
	}
	if o.Rounds < 1 || o.RoundTime <= 0 {
		return errors.New("--rounds and --round-time must be above 0")
	}
	return nil
}

func main() {
	var opts options
	cli := kong.Parse(&opts, kong.Name("bench"), kong.Description("Measures catcher beside Mailpit and Inbucket."))
	if opts.Quick {
		opts.Stored = 300
		opts.Rounds = 1
		opts.RoundTime = 20 * time.Millisecond
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, opts)
	stop()
	cli.FatalIfErrorf(err)
}

func run(ctx context.Context, opts options) error {
	rows, err := chooseRows(opts)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "catcher-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if opts.Catcher == "" {
		opts.Catcher = filepath.Join(dir, "catcher")
		if err := buildCatcher(ctx, opts.Catcher); err != nil {
			return err
		}
	}

	products := []*product{catcherProduct(opts.Catcher)}
	if opts.Baseline != "" {
		baseline := catcherProduct(opts.Baseline)
		baseline.name = "baseline"
		products = append(products, baseline)
	}
	if opts.Tenfold {
		tenfold := catcherProduct(opts.Catcher)
		tenfold.name = "tenfold"
		tenfold.storeFactor = 10
		products = append(products, tenfold)
	}
	if opts.Mailpit != "" {
		products = append(products, mailpitProduct(opts.Mailpit))
	}
	if opts.Inbucket != "" {
		products = append(products, inbucketProduct(opts.Inbucket))
	}
	r := newRunner(opts, dir, products)
	defer r.close()
	results, err := r.run(ctx, rows)
	fmt.Print(table(products, results), "\n", conditions(opts))
	return err
}

func chooseRows(opts options) ([]row, error) {
	only, err := regexp.Compile(opts.Only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	rows := mainRows(opts.Stored)
	if opts.Wide || opts.Only != "" {
		rows = slices.Concat(
			rows,
			clientRows(),
			claimRows(opts.Stored),
			filterRows(opts.Stored),
			featureRows(opts.Stored),
			lifecycleRows(opts.Stored),
			growthRows(opts.Stored),
			dropInRows(opts.Stored),
			outgoingRows(),
			providerRows(),
			npmRows(opts.Stored),
			pythonRows(opts.Stored),
			checkRows(),
			mailboxRows(opts.Stored),
			inspectorRows(opts.Stored),
		)
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !only.MatchString(r.name) })
	if len(rows) == 0 {
		return nil, fmt.Errorf("--only %q matches no row", opts.Only)
	}
	return rows, nil
}

// buildCatcher builds as the Dockerfile does, since symbols and cgo change resident memory.
func buildCatcher(ctx context.Context, binary string) error {
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary,
		"github.com/catcher-mail/catcher/cmd/catcher")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build catcher: %w\n%s", err, output)
	}
	return nil
}
