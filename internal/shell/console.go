package shell

import (
	"context"
	"io"
	"os"
)

// Console is the process as a command sees it: a context that an interrupt cancels, and the standard streams.
type Console struct {
	Ctx            context.Context
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// readFile reads a file, or standard input for "-".
func (c *Console) readFile(name string) ([]byte, error) {
	if name != "-" {
		return os.ReadFile(name)
	}
	// A read from a terminal cannot be cancelled, so after an interrupt this goroutine runs until the process ends.
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = io.ReadAll(c.Stdin)
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-c.Ctx.Done():
		return nil, c.Ctx.Err()
	}
}
