package smtp

import (
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/message"
)

const (
	maxAddress = 2000
	// What every server must take (RFC 5321 section 4.5.3.1).
	portableLocalPart = 64
	portableAddress   = 254
)

// pathSyntax is what differs between MAIL and RCPT.
type pathSyntax struct {
	verb, keyword string
	mayBeEmpty    bool
	parameters    []string
}

var (
	mailSyntax = pathSyntax{"MAIL", "FROM", true, []string{"SIZE", "BODY", "SMTPUTF8", "AUTH", "RET", "ENVID", "REQUIRETLS"}}
	rcptSyntax = pathSyntax{"RCPT", "TO", false, []string{"NOTIFY", "ORCPT"}}
)

// path is the argument of MAIL or RCPT.
type path struct {
	address  string // printable, even beside an error
	size     int64
	utf8     bool
	warnings warnings
	err      error // why it cannot be accepted
}

// parsePath reads whatever names an address, and warns where RFC 5321 section 4.1.2 would not have it.
func parsePath(syntax pathSyntax, arg string) path {
	var p path
	if len(arg) < len(syntax.keyword) || !strings.EqualFold(arg[:len(syntax.keyword)], syntax.keyword) {
		p.err = fmt.Errorf("want %s %s:<address>", syntax.verb, syntax.keyword)
		return p
	}
	arg = arg[len(syntax.keyword):]
	address, parameters := cutAddress(strings.TrimLeft(arg, ": \t"))
	if written := strings.TrimRight(arg[:len(arg)-len(parameters)], " \t"); written != ":<"+address+">" {
		command := syntax.verb + " " + syntax.keyword
		p.warnings.add(fmt.Sprintf("The command %q should read %q.",
			printable(command+written, maxName), printable(command+":<"+address+">", maxName)))
	}
	p.setAddress(syntax, address)
	p.setParameters(syntax, parameters)
	return p
}

// cutAddress finds the address in s, in the innermost brackets if there are any, and returns what follows it.
func cutAddress(s string) (address, rest string) {
	open := indexUnquoted(s, "<")
	// A bracket may belong to a parameter, as in AUTH=<>. A display name ends in "?=" if it is an encoded word.
	if open < 0 || strings.HasSuffix(s[:open], "=") && !strings.HasSuffix(s[:open], "?=") {
		return cutBareAddress(s)
	}
	s = s[open+1:]
	for {
		i := indexUnquoted(s, "<>")
		if i < 0 {
			return cutBareAddress(strings.TrimLeft(s, " \t"))
		}
		if s[i] == '>' {
			return strings.TrimSpace(s[:i]), strings.TrimLeft(s[i:], "> \t")
		}
		s = s[i+1:]
	}
}

func cutBareAddress(s string) (address, rest string) {
	if i := indexUnquoted(s, " \t>"); i >= 0 {
		return s[:i], strings.TrimLeft(s[i:], "> \t")
	}
	return s, ""
}

// indexUnquoted is strings.IndexAny outside quoted strings. A quote that is never closed is an ordinary character.
func indexUnquoted(s, chars string) int {
	quote := -1
	for i := 0; i < len(s); i++ {
		switch {
		case quote < 0 && s[i] == '"':
			quote = i
		case quote < 0 && strings.IndexByte(chars, s[i]) >= 0:
			return i
		case quote >= 0 && s[i] == '"':
			quote = -1
		case quote >= 0 && s[i] == '\\':
			i++
		}
	}
	if quote >= 0 {
		if i := strings.IndexAny(s[quote:], chars); i >= 0 {
			return quote + i
		}
	}
	return -1
}

func (p *path) setAddress(syntax pathSyntax, address string) {
	if route, mailbox, ok := strings.Cut(address, ":"); ok && strings.HasPrefix(route, "@") {
		address = mailbox // RFC 5321 section 4.1.1.3: a source route is ignored
	}
	p.address = printable(address, maxAddress)
	switch {
	case address == "" && syntax.mayBeEmpty:
	case address == "":
		p.err = errors.New("the address is empty")
	case len(address) > maxAddress:
		p.err = fmt.Errorf("the address is longer than %d bytes", maxAddress)
	case strings.ContainsFunc(address, unicode.IsControl):
		p.err = errors.New("the address holds a control character")
	default:
		if flaw := addressFlaw(address); flaw != "" {
			p.warnings.add(fmt.Sprintf("The address %q %s.", p.address, flaw))
		}
	}
}

// addressFlaw says what a real server might hold against an address, if anything.
func addressFlaw(address string) string {
	local, _ := message.SplitAddress(address)
	switch {
	case strings.EqualFold(address, "postmaster"):
		return ""
	case !strings.Contains(address, "@"):
		return "has no domain"
	case !utf8.ValidString(address):
		return "is not UTF-8"
	case len(local) > portableLocalPart:
		return fmt.Sprintf("has more than %d bytes before the @", portableLocalPart)
	case len(address) > portableAddress:
		return fmt.Sprintf("is longer than %d bytes", portableAddress)
	}
	// net/mail does not know the tag of an IPv6 literal (RFC 5321 section 4.1.3).
	if _, err := mail.ParseAddress("<" + strings.Replace(address, "@[IPv6:", "@[", 1) + ">"); err != nil {
		return "is malformed"
	}
	return ""
}

func (p *path) setParameters(syntax pathSyntax, parameters string) {
	for parameter := range strings.FieldsSeq(parameters) {
		name, value, _ := strings.Cut(parameter, "=")
		name = strings.ToUpper(name)
		understood := slices.Contains(syntax.parameters, name)
		switch name {
		case "SMTPUTF8":
			p.utf8 = true
		case "SIZE":
			size, err := strconv.ParseUint(value, 10, 63) // out of range gives the largest
			p.size, understood = int64(size), understood && err == nil
		}
		if !understood {
			p.warnings.add(fmt.Sprintf("%s had the unknown or malformed parameter %q.", syntax.verb, printable(parameter, maxName)))
		}
	}
}
