package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

//go:embed python_handoffs.py
var pythonScript string

const pythonClient = "clients/python/src"

// pythonRows time the Python client. There are none without Python, which the other rows do not need.
func pythonRows(stored int) []row {
	if err := python(context.Background(), "-c", "import catcher_mail").Run(); err != nil {
		fmt.Fprintln(os.Stderr,
			"no row for the Python client: install Python 3.11 or later, and run this in the repository's root")
		return nil
	}
	return []row{
		{
			name:    "handoffs through the Python client, 32 at once in one process",
			unit:    perSecond,
			stored:  stored,
			effect:  adds,
			catcher: pythonHandoffs,
		},
	}
}

func pythonHandoffs(s *server) (float64, error) {
	ctx, cancel := context.WithTimeout(context.Background(), serverTimeout)
	defer cancel()
	script := python(ctx, "-c", pythonScript, s.httpAddr, s.smtpAddr, strconv.Itoa(s.scaled(1000)))
	script.Stderr = os.Stderr
	rate, err := script.Output()
	if err != nil {
		return 0, fmt.Errorf("run python3: %w", err)
	}
	return strconv.ParseFloat(strings.TrimSpace(string(rate)), 64)
}

// python returns a command that can import the client from the checkout, and writes no bytecode there.
func python(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "python3", args...)
	command.Env = append(os.Environ(), "PYTHONPATH="+pythonClient, "PYTHONDONTWRITEBYTECODE=1")
	return command
}
