package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// npmRows time the npm package. There are none until it is built, since it needs Node and the other rows do not.
func npmRows(stored int) []row {
	if _, err := os.Stat("clients/js/dist/index.js"); err != nil {
		fmt.Fprintln(os.Stderr,
			"no row for the npm client: run `npm run prepack` in clients/js, and this in the repository's root")
		return nil
	}
	through := func(name string, count int, nodeArgs ...string) row {
		return row{
			name:    "handoffs through " + name,
			unit:    perSecond,
			stored:  stored,
			effect:  adds,
			catcher: npmHandoffs(count, nodeArgs),
		}
	}
	const script = "bench/npm/handoffs.cjs"
	const playwright = "clients/js/node_modules/@playwright/test/cli.js"
	return []row{
		through("the npm client, 32 at once in one process", 1000, script, "code", "32"),
		through("the npm client, one at a time with the whole mail", 200, script, "message", "1"),
		through("the Cypress tasks, one at a time", 200, script, "cypress", "1"),
		through("the Playwright fixtures, one at a time", 200, playwright, "test", "--config=bench/npm"),
	}
}

// npmHandoffs runs a script of bench/npm. Its result comes in a file, because Playwright has its own use for stdout.
func npmHandoffs(count int, nodeArgs []string) measure {
	return func(s *server) (float64, error) {
		folder, err := os.MkdirTemp("", "catcher-bench-npm")
		if err != nil {
			return 0, err
		}
		defer os.RemoveAll(folder)
		resultFile := filepath.Join(folder, "result")

		ctx, cancel := context.WithTimeout(context.Background(), serverTimeout)
		defer cancel()
		node := exec.CommandContext(ctx, "node", nodeArgs...)
		node.Env = append(os.Environ(),
			"CATCHER_URL="+s.httpAddr,
			"SMTP_ADDRESS="+s.smtpAddr,
			"HANDOFFS="+strconv.Itoa(s.scaled(count)),
			"RESULT_FILE="+resultFile,
		)
		if output, err := node.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("run node: %w: %s", err, output)
		}
		rate, err := os.ReadFile(resultFile)
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(string(rate), 64)
	}
}
