package shell

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/client"
	"github.com/catcher-mail/catcher/internal/check"
)

// DKIMKeys is the flag that the server and the check command share.
type DKIMKeys struct {
	DKIMKey []check.Key `name:"dkim-key" placeholder:"SELECTOR._domainkey.DOMAIN=KEY" help:"Verify DKIM signatures with this key: a TXT record's value, or a file with that or a PEM key."`
}

// Check prints what is wrong with files, or with a catcher's mail.
type Check struct {
	Connection
	DKIMKeys
	Files  []string       `arg:"" optional:"" name:"file" help:"Mail as .eml files; - is standard input. Without files, the filter's mail is checked."`
	Filter Filter         `embed:""`
	FailOn check.Severity `env:"-" default:"error" enum:"error,warning,info,never" help:"Exit 1 on a finding this bad or worse: ${enum}."`
	Ignore []string       `env:"-" placeholder:"RULE" help:"Leave out these rules' findings."`
	Wait   Wait           `env:"-" placeholder:"0s" help:"How long to wait while nothing matches."`
	JSON   bool           `env:"-" help:"Print each mail's findings and client support as JSON."`
}

// checkedMail is one mail's report, and the file or message that it is about.
type checkedMail struct {
	File      string `json:"file,omitempty"`
	MessageID string `json:"messageId,omitempty"`
	Subject   string `json:"subject"`
	check.Report
}

func (cmd *Check) Validate() error {
	if len(cmd.Files) > 0 && cmd.Filter != (Filter{}) {
		return errors.New("give files or a filter, not both")
	}
	for i, rule := range cmd.Ignore {
		cmd.Ignore[i] = strings.TrimSpace(rule)
		if !slices.Contains(check.Rules(), cmd.Ignore[i]) {
			return fmt.Errorf("--ignore: there is no rule %q; the rules are %s",
				rule, strings.Join(check.Rules(), ", "))
		}
	}
	return nil
}

func (cmd *Check) Run(console *Console) error {
	if len(cmd.Files) == 0 {
		return cmd.WithClient(func(c *client.Client) error {
			mails, err := cmd.checkStored(console, c)
			if err != nil {
				return err
			}
			return cmd.conclude(console, mails)
		})
	}
	var mails []checkedMail
	for _, file := range cmd.Files {
		mail, err := cmd.checkFile(console, file)
		if err != nil {
			return commandError{err}
		}
		mails = append(mails, mail)
	}
	if err := cmd.conclude(console, mails); err != nil {
		return commandError{err}
	}
	return nil
}

func (cmd *Check) checkFile(console *Console, file string) (checkedMail, error) {
	raw, err := console.readFile(file)
	if err != nil {
		return checkedMail{}, err
	}
	// Editors add a byte order mark and change line ends. A sender would do neither.
	raw = bytes.TrimPrefix(raw, []byte("\ufeff"))
	raw = bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n"))
	raw = bytes.ReplaceAll(raw, []byte("\n"), []byte("\r\n"))
	mail := check.Read(raw)
	if len(mail.Parsed.Headers) == 0 {
		return checkedMail{}, fmt.Errorf(
			"%s is not a mail: it must start with header fields such as From:, in ASCII or UTF-8", file)
	}
	return checkedMail{File: file, Subject: mail.Parsed.Subject, Report: check.Run(mail, cmd.DKIMKey)}, nil
}

func (cmd *Check) checkStored(console *Console, c *client.Client) (mails []checkedMail, err error) {
	listed, err := cmd.Filter.listAll(console.Ctx, c, time.Duration(cmd.Wait))
	if err != nil {
		return nil, err
	}
	if cmd.Filter.After == "" {
		slices.Reverse(listed) // the order of catcher list
	}
	for _, m := range listed {
		mail := checkedMail{MessageID: m.ID, Subject: m.Subject}
		if err := c.Get(console.Ctx, "/v1/messages/"+url.PathEscape(m.ID)+"/checks", &mail.Report); err != nil {
			return nil, err
		}
		mails = append(mails, mail)
	}
	if len(mails) == 0 {
		return nil, failure("no mail matches, so nothing was checked; if it is still on its way, add --wait 30s")
	}
	return mails, nil
}

// conclude prints the findings that are not ignored, and fails if any is bad enough.
func (cmd *Check) conclude(console *Console, mails []checkedMail) error {
	var lines strings.Builder
	counts := map[check.Severity]int{}
	failed := false
	for i := range mails {
		mail := &mails[i]
		mail.Findings = slices.DeleteFunc(mail.Findings, cmd.ignores)
		for _, f := range mail.Findings {
			counts[f.Severity]++
			if cmd.FailOn != "never" && f.Severity.AtLeast(cmd.FailOn) {
				failed = true
			}
			line := fmt.Sprintf("%s: %s: %s: %s [%s]", mail.name(), f.Where, f.Severity, f.Detail, f.Rule)
			fmt.Fprintln(&lines, printable(line))
		}
	}
	summary := fmt.Sprintf("%s checked: %s, %s",
		plural(len(mails), "mail"), plural(counts[check.Error], "error"), plural(counts[check.Warning], "warning"))
	if !failed {
		fmt.Fprintln(&lines, summary)
	}
	if err := cmd.print(console, mails, lines.String()); err != nil {
		return err
	}
	if failed {
		return failure(summary)
	}
	return nil
}

func (cmd *Check) ignores(f check.Finding) bool { return slices.Contains(cmd.Ignore, f.Rule) }

func (cmd *Check) print(console *Console, mails []checkedMail, lines string) error {
	if !cmd.JSON {
		_, err := fmt.Fprint(console.Stdout, lines)
		return err
	}
	encoded, err := json.Marshal(map[string]any{"mails": mails})
	if err != nil {
		return err
	}
	return printJSON(console.Stdout, encoded)
}

func (c checkedMail) name() string {
	if c.File != "" {
		return c.File
	}
	return fmt.Sprintf("%s %.60q", c.MessageID, c.Subject)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
