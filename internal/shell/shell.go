// Package shell holds the commands that talk to a running catcher. They use the Go client. Of the server's code
// they use only the rules that check a file.
package shell

import (
	"github.com/catcher-mail/catcher/client"
)

// Connection is the flag that finds catcher. Every command embeds it.
type Connection struct {
	URL string `placeholder:"URL" help:"Where catcher is, with any login and base path. Default: http://127.0.0.1:8025."`
}

// WithClient runs a command's work with a client. Its errors are safe to print, and have an exit code.
func (c Connection) WithClient(work func(*client.Client) error) error {
	catcher, err := client.New(client.Options{URL: c.URL})
	if err != nil {
		return commandError{err}
	}
	if err := work(catcher); err != nil {
		return commandError{err}
	}
	return nil
}
