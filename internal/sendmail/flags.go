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

Without recipients, the mail goes to those of its To, Cc and Bcc headers.

  -S, --smtp-addr HOST:PORT   the server (default localhost:1025)
  -f, --from ADDRESS          the envelope sender (default user@host)
  -bs                         speak SMTP on standard input and output

sendmail's other usual flags are taken and ignored.
`

type request struct {
	server, from string
	to           []string
	speakSMTP    bool
}

func parseFlags(args []string, server string) (request, error) {
	var r request
	flags := pflag.NewFlagSet("sendmail", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&r.server, "smtp-addr", "S", cmp.Or(os.Getenv("MP_SENDMAIL_SMTP_ADDR"), os.Getenv("MH_SENDMAIL_SMTP_ADDR"), server), "")
	flags.StringVarP(&r.from, "from", "f", cmp.Or(os.Getenv("MP_SENDMAIL_FROM"), os.Getenv("MH_SENDMAIL_FROM"), localAddress()), "")
	flags.StringVarP(&r.from, "r", "r", r.from, "")
	mode := flags.StringP("b", "b", "m", "")
	for _, letter := range strings.Split("itvmnGU", "") {
		flags.BoolP(letter, letter, false, "")
	}
	for _, letter := range strings.Split("oeABCFLNORVX", "") {
		flags.StringP(letter, letter, "", "")
	}
	// Mailpit takes -o alone, where it must not swallow the next argument.
	if err := flags.Parse(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-o" })); err != nil {
		return r, err
	}
	if r.speakSMTP = *mode == "s"; !r.speakSMTP && *mode != "m" {
		return r, fmt.Errorf("-b%s is not served; -bm and -bs are", *mode)
	}
	r.from = addressesIn(r.from)[0]
	for _, arg := range flags.Args() {
		if strings.TrimSpace(arg) != "" {
			r.to = append(r.to, addressesIn(arg)...)
		}
	}
	return r, nil
}

// addressesIn reads an argument, which may be a list with names, a local user's name, or the null sender.
func addressesIn(arg string) (list []string) {
	if strings.ContainsAny(arg, "<, ") {
		for _, a := range message.ParseAddresses(arg) {
			if a.Address != "" {
				list = append(list, a.Address)
			}
		}
	}
	if list == nil {
		return []string{strings.Trim(arg, "<> ")}
	}
	return list
}

func localAddress() string {
	name := "nobody"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	host, _ := os.Hostname()
	return name + "@" + cmp.Or(host, "localhost")
}
