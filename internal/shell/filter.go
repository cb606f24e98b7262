package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/client"
)

// Filter is the API's filter as flags. None has a variable, because CATCHER_RUN must not narrow a filter.
type Filter struct {
	Inbox        string `env:"-" group:"Filter" placeholder:"INBOX" help:"Mail for this inbox (as catcher inbox printed it), since its last trigger or its creation."`
	Run          string `env:"-" group:"Filter" placeholder:"ID" help:"Mail of this run."`
	To           string `env:"-" group:"Filter" placeholder:"ADDRESS" help:"An envelope recipient is this, or at *@domain."`
	From         string `env:"-" group:"Filter" placeholder:"TEXT" help:"The sender includes this."`
	Subject      string `env:"-" group:"Filter" placeholder:"TEXT" help:"The subject includes this."`
	SubjectRegex string `env:"-" group:"Filter" placeholder:"RE2" help:"The subject matches this."`
	BodyIncludes string `env:"-" group:"Filter" placeholder:"TEXT" help:"The text of either body includes this."`
	Attachment   string `env:"-" group:"Filter" placeholder:"TEXT" help:"An attachment's name includes this."`
	Header       string `env:"-" group:"Filter" placeholder:"NAME[:VALUE]" help:"This header exists, or has this value."`
	About        string `env:"-" group:"Filter" placeholder:"TEXT" help:"A plain description, such as 'password reset email'."`
	Q            string `env:"-" group:"Filter" placeholder:"SEARCH" short:"q" help:"A search, as in the inspector."`
	After        string `env:"-" group:"Filter" placeholder:"CURSOR" help:"Mail that came after this cursor."`
	Since        string `env:"-" group:"Filter" placeholder:"TIME" help:"Mail that came at or after this time, such as 2027-01-02T15:04:05Z, or 5m for five minutes ago."`
}

// AfterApply is called by kong. It refuses an empty value such as --inbox "$UNSET", which would widen the filter to
// another test's mail.
func (Filter) AfterApply(parsed *kong.Context) error {
	return refuseEmptyFlags(parsed, "inbox", "run", "to", "after", "since")
}

func refuseEmptyFlags(parsed *kong.Context, names ...string) error {
	for _, flag := range parsed.Flags() {
		if !flag.Set || !slices.Contains(names, flag.Name) {
			continue
		}
		if strings.TrimSpace(flag.Target.String()) == "" {
			return fmt.Errorf("--%s is empty", flag.Name)
		}
	}
	return nil
}

// resolve returns the client's filter, with a --since such as 5m converted to a time.
func (f Filter) resolve(ctx context.Context, c *client.Client) (client.Filter, error) {
	filter := client.Filter(f)
	ago, isDuration := parseAgo(f.Since)
	if !isDuration {
		return filter, nil // catcher reads the time, or says what is wrong with it
	}
	// catcher's clock stamps the mail, and in a virtual machine it may differ from ours.
	var clock struct{ Now time.Time }
	if err := c.Get(ctx, "/v1/cursor", &clock); err != nil {
		return client.Filter{}, err
	}
	filter.Since = clock.Now.Add(-ago).Format(time.RFC3339Nano)
	return filter, nil
}

// parseAgo reads 5m, -5m and "5m ago" alike.
func parseAgo(text string) (ago time.Duration, isDuration bool) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	ago, err := time.ParseDuration(strings.TrimSuffix(text, "ago"))
	return ago.Abs(), err == nil
}

// listAll returns all of the filter's mail, oldest first. It waits only while there is none.
func (f Filter) listAll(ctx context.Context, c *client.Client, wait time.Duration) ([]client.ListedMessage, error) {
	const pageSize = 200
	filter, err := f.resolve(ctx, c)
	if err != nil {
		return nil, err
	}
	options := client.ListOptions{Filter: filter, Limit: pageSize, Wait: wait}
	oldestFirst := strings.TrimSpace(filter.After) != ""
	var mails []client.ListedMessage
	for {
		page, err := c.List(ctx, options)
		if err != nil {
			return nil, err
		}
		mails = append(mails, page.Messages...)
		if len(page.Messages) < pageSize {
			break
		}
		options.Wait = 0
		last := mails[len(mails)-1].Cursor
		if oldestFirst {
			options.After = last
		} else {
			options.Before = last
		}
	}
	if !oldestFirst {
		slices.Reverse(mails)
	}
	return mails, nil
}
