package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed npm_handoffs.cjs
var npmScript string

// npmRows time the npm package. There are none until it is built, since it needs Node and the other rows do not.
func npmRows(stored int) []row {
	client, err := filepath.Abs("clients/js/dist/index.js")
	if err == nil {
		_, err = os.Stat(client)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr,
			"no row for the npm client: run `npm run prepack` in clients/js, and this in the repository's root")
		return nil
	}
	return []row{
		{
			name:    "handoffs through the npm client, 32 at once in one process",
			unit:    perSecond,
			stored:  stored,
			effect:  adds,
			catcher: npmHandoffs(client),
		},
	}
}

func npmHandoffs(client string) measure {
	return func(s *server) (float64, error) {
		ctx, cancel := context.WithTimeout(context.Background(), serverTimeout)
		defer cancel()
		node := exec.CommandContext(ctx, "node", "-", client, s.httpAddr, s.smtpAddr, strconv.Itoa(s.scaled(1000)))
		node.Stdin = strings.NewReader(npmScript)
		node.Stderr = os.Stderr
		rate, err := node.Output()
		if err != nil {
			return 0, fmt.Errorf("run node: %w", err)
		}
		return strconv.ParseFloat(strings.TrimSpace(string(rate)), 64)
	}
}
