package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/client"
)

// Export saves mail as .eml files, and prints their paths.
type Export struct {
	Connection
	Folder string `arg:"" help:"Where to save the files. It is created if need be, and must hold no .eml file."`
	Filter Filter `embed:""`
}

func (cmd *Export) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		mails, err := cmd.Filter.listAll(console.Ctx, c, client.NoWait)
		if err != nil {
			return err
		}
		if err := prepareFolder(cmd.Folder); err != nil {
			return err
		}
		if len(mails) == 0 {
			fmt.Fprintln(console.Stderr, "catcher: no mail matches, so no file was written")
		}
		for i, mail := range mails {
			// The name is only a number, so that neither a mail nor a server can choose a path.
			path := filepath.Join(cmd.Folder, fmt.Sprintf("%06d.eml", i+1))
			if err := exportMail(console, c, mail.ID, path); err != nil {
				return err
			}
		}
		return nil
	})
}

// prepareFolder refuses a folder with an earlier export, whose files would be lost or mixed with the new ones.
func prepareFolder(folder string) error {
	if folder == "" {
		return errors.New("name a folder, as in: catcher export mail")
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	isMail := func(entry os.DirEntry) bool { return strings.EqualFold(filepath.Ext(entry.Name()), ".eml") }
	if slices.ContainsFunc(entries, isMail) {
		return fmt.Errorf("%s holds .eml files already; name another folder, or remove them", folder)
	}
	return nil
}

func exportMail(console *Console, c *client.Client, id, path string) error {
	raw, err := fetchRaw(console.Ctx, c, id)
	if isRefusal(err, "unknown_message") {
		fmt.Fprintf(console.Stderr, "catcher: mail %s was deleted during the export\n", printable(id))
		return nil
	}
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, raw, 0o600); err != nil {
		return err
	}
	return printLine(console.Stdout, path)
}

func fetchRaw(ctx context.Context, c *client.Client, id string) ([]byte, error) {
	mail, err := c.Message(ctx, id)
	if err != nil {
		return nil, err
	}
	return mail.Raw(ctx)
}
