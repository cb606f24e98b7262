package smtp

import (
	"errors"
	"fmt"
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/message"
)

const (
	maxAddress = 2000
	// What every server must accept (RFC 5321 section 4.5.3.1).
	portableLocalPart = 64
	portableAddress   = 254
)

// pathSyntax is what differs between MAIL and RCPT.
type pathSyntax struct {
	verb       string
	keyword    string
	mayBeEmpty bool
	parameters []string
}

var (
	mailSyntax = &pathSyntax{
		verb:       "MAIL",
		keyword:    "FROM",
		mayBeEmpty: true,
		parameters: []string{"SIZE", "BODY", "SMTPUTF8", "AUTH", "RET", "ENVID", "REQUIRETLS"},
	}
	rcptSyntax = &pathSyntax{verb: "RCPT", keyword: "TO", parameters: []string{"NOTIFY", "ORCPT"}}
)

// path is the argument of MAIL or RCPT.
type path struct {
	syntax     *pathSyntax
	rawAddress string // byte for byte as sent
	address    string // rawAddress made printable; set even if err is
	parameters []parameter
	simpleForm bool // go-smtp can find the address: after the colon, bare or in one pair of brackets
	warnings   warnings
	err        error // why the command must be refused
}

// parsePath accepts anything that names an address, and warns about what RFC 5321 section 4.1.2 does not allow.
func parsePath(syntax *pathSyntax, arg string) path {
	p := path{syntax: syntax}
	if len(arg) < len(syntax.keyword) || !strings.EqualFold(arg[:len(syntax.keyword)], syntax.keyword) {
		p.err = fmt.Errorf("want %s %s:<address>", syntax.verb, syntax.keyword)
		return p
	}
	arg = arg[len(syntax.keyword):]
	address, parameters := cutAddress(strings.TrimLeft(arg, ": \t"))

	written := strings.TrimRight(strings.TrimSuffix(arg, parameters), " \t")
	p.checkForm(written, address)
	p.setAddress(address)
	p.setParameters(parameters)
	return p
}

// checkForm compares what was written between the keyword and the parameters with the standard form.
func (p *path) checkForm(written, address string) {
	bracketed := "<" + address + ">"
	if written == ":"+bracketed {
		p.simpleForm = true
		return
	}
	afterColon, hasColon := strings.CutPrefix(written, ":")
	afterColon = strings.TrimSpace(afterColon)
	isBare := afterColon == address && strings.Contains(address, "@")
	p.simpleForm = hasColon && (isBare || afterColon == bracketed)

	start := p.syntax.verb + " " + p.syntax.keyword
	sent := printable(start+written, maxName)
	standard := printable(start+":"+bracketed, maxName)
	p.warnings.addf("The command %q should read %q.", sent, standard)
}

// cutAddress finds the address in s, in the innermost brackets if there are any, and returns what follows it.
func cutAddress(s string) (address, rest string) {
	open := indexUnquoted(s, "<")
	if open < 0 {
		return cutBareAddress(s)
	}
	// The bracket may belong to a parameter, as in AUTH=<>. But a display name that is an encoded word ends in "?=".
	before := s[:open]
	if strings.HasSuffix(before, "=") && !strings.HasSuffix(before, "?=") {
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

func (p *path) setAddress(address string) {
	route, mailbox, hasColon := strings.Cut(address, ":")
	if hasColon && strings.HasPrefix(route, "@") {
		address = mailbox                                             // RFC 5321 section 4.1.1.3: a source route is ignored
		p.simpleForm = p.simpleForm && strings.Contains(address, "@") // go-smtp requires a domain after a route
	}
	p.rawAddress = address
	p.address = printable(address, maxAddress)
	switch {
	case address == "" && p.syntax.mayBeEmpty:
		// the null sender
	case address == "":
		p.err = errors.New("the address is empty")
	case len(address) > maxAddress:
		p.err = fmt.Errorf("the address is longer than %d bytes", maxAddress)
	case strings.ContainsFunc(address, unicode.IsControl):
		p.err = errors.New("the address holds a control character")
	default:
		if flaw := addressFlaw(address); flaw != "" {
			p.warnings.addf("The address %q %s.", p.address, flaw)
		}
	}
}

// addressFlaw returns why a real server might refuse an address, or "".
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
	untagged := strings.Replace(address, "@[IPv6:", "@[", 1)
	if _, err := mail.ParseAddress("<" + untagged + ">"); err != nil {
		return "is malformed"
	}
	return ""
}

func (p *path) setParameters(text string) {
	p.parameters = parseParameters(text)
	for _, parameter := range p.parameters {
		if !parameter.isUnderstood(p.syntax) {
			sent := printable(parameter.text, maxName)
			p.warnings.addf("%s had the unknown or malformed parameter %q.", p.syntax.verb, sent)
		}
	}
}
