package sendmail

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/user"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/catcher-mail/catcher/internal/message"
)

const usage = `Usage: catcher sendmail [flags] [recipient ...] < mail

With -t or without recipients, the mail goes to those of its To, Cc and Bcc headers.

  -S, --smtp-addr HOST:PORT   the server, or unix:PATH (default localhost:1025)
  -f, --from ADDRESS          the envelope sender (default user@host)
  -t                          also send to the recipients in the headers
  -bs                         speak SMTP on standard input and output

sendmail's other usual flags are accepted and ignored.
`

// sendmail's other flags, by letter.
const (
	ignoredSwitches   = "mnGU"
	ignoredValueFlags = "oACLNORVX"
)

// request is what the command line asks for.
type request struct {
	server    string
	from      string
	to        []string
	toHeaders bool // -t
	speakSMTP bool // -bs
}

func parseFlags(args []string, defaultServer string) (request, error) {
	// These variables are Mailpit's and MailHog's.
	server := cmp.Or(os.Getenv("MP_SENDMAIL_SMTP_ADDR"), os.Getenv("MH_SENDMAIL_SMTP_ADDR"), defaultServer)
	from := cmp.Or(os.Getenv("MP_SENDMAIL_FROM"), os.Getenv("MH_SENDMAIL_FROM"), localAddress())

	flags := pflag.NewFlagSet("sendmail", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&server, "smtp-addr", "S", server, "")
	flags.StringVarP(&from, "from", "f", from, "")
	flags.StringVarP(&from, "r", "r", from, "")
	mode := flags.StringP("b", "b", "m", "")
	toHeaders := flags.BoolP("long-t", "t", false, "")
	defineIgnoredFlags(flags)

	// Mailpit accepts -o with no value, so it must not consume the next argument.
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-o" })
	if err := flags.Parse(args); err != nil {
		return request{}, err
	}
	if *mode != "m" && *mode != "s" {
		return request{}, fmt.Errorf("-b%s is not supported; use -bm or -bs", *mode)
	}

	r := request{server: server, from: addressesIn(from)[0], toHeaders: *toHeaders, speakSMTP: *mode == "s"}
	for _, arg := range flags.Args() {
		if strings.TrimSpace(arg) != "" {
			r.to = append(r.to, addressesIn(arg)...)
		}
	}
	return r, nil
}

// defineIgnoredFlags uses the long names that Mailpit gives to some of them.
func defineIgnoredFlags(flags *pflag.FlagSet) {
	flags.BoolP("verbose", "v", false, "")
	flags.BoolP("long-i", "i", false, "")
	flags.Bool("long-o", false, "")
	flags.StringP("from-name", "F", "", "")
	flags.StringP("bits", "B", "", "")
	flags.StringP("errors", "e", "", "")
	for letter := range strings.SplitSeq(ignoredSwitches, "") {
		flags.BoolP(letter, letter, false, "")
	}
	for letter := range strings.SplitSeq(ignoredValueFlags, "") {
		flags.StringP(letter, letter, "", "")
	}
}

// addressesIn reads an argument, which may be a list with names, a local user's name, or the null sender.
// It returns at least one address.
func addressesIn(arg string) []string {
	var addresses []string
	if strings.ContainsAny(arg, "<, ") {
		for _, parsed := range message.ParseAddresses(arg) {
			if parsed.Address != "" {
				addresses = append(addresses, parsed.Address)
			}
		}
	}
	if len(addresses) == 0 {
		return []string{strings.Trim(arg, "<> ")}
	}
	return addresses
}

func localAddress() string {
	name := "nobody"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	host, _ := os.Hostname()
	return name + "@" + cmp.Or(host, "localhost")
}
