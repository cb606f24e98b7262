package shell

import (
	"fmt"
	"slices"
	"strconv"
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
	Since        string `env:"-" group:"Filter" placeholder:"TIME" help:"Mail that came at or after this time, such as 2027-01-02T15:04:05Z."`
}

// AfterApply is called by kong. It refuses an empty value such as --inbox "$UNSET", which would widen the filter to
// another test's mail.
func (Filter) AfterApply(parsed *kong.Context) error {
	mustNotBeEmpty := []string{"inbox", "run", "to", "after", "since"}
	for _, flag := range parsed.Flags() {
		if !flag.Set || !slices.Contains(mustNotBeEmpty, flag.Name) {
			continue
		}
		if strings.TrimSpace(flag.Target.String()) == "" {
			return fmt.Errorf("--%s is empty", flag.Name)
		}
	}
	return nil
}

func (f Filter) forClient() client.Filter { return client.Filter(f) }

// Wait is a flag such as 30s. It converts to the client's waits: zero if it was not given, and NoWait for 0.
type Wait time.Duration

func (w *Wait) UnmarshalText(text []byte) error {
	value := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		value += "s" // as sleep and timeout read a number
	}
	d, err := time.ParseDuration(value)
	if err != nil || d < 0 {
		return fmt.Errorf("%q is not a duration such as 500ms, 30s or 2m", text)
	}
	if d == 0 {
		d = client.NoWait
	}
	*w = Wait(d)
	return nil
}
