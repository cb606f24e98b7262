package smtp

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// This file makes MAIL and RCPT acceptable to go-smtp's parser (its parse.go), without changing the address.

// placeholderDomain is appended to an address that has no domain which go-smtp could read, such as "root".
// addressFromGoSMTP takes it off again.
const placeholderDomain = "@no-domain.invalid"

const (
	localPartSpecials = "()<>[]:;\\,\" \t@" // go-smtp refuses or stops at these outside quotes
	domainSpecials    = " \t>"              // go-smtp ends the domain at these
)

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// pathCommandForGoSMTP returns a MAIL or RCPT line as it was sent if go-smtp reads the same address from it.
// Otherwise it returns the command in standard form, without the parameters that go-smtp would refuse.
func pathCommandForGoSMTP(cmd command, p path) string {
	address := addressForGoSMTP(p.rawAddress)
	if p.isPostmasterRecipient() {
		address = p.rawAddress
	}
	parameters, parametersChanged := parametersForGoSMTP(p.syntax, p.parameters)
	if p.simpleForm && address == p.rawAddress && !parametersChanged {
		return cmd.forGoSMTP()
	}
	words := []string{p.syntax.verb, p.syntax.keyword + ":<" + address + ">"}
	return strings.Join(append(words, parameters...), " ")
}

// isPostmasterRecipient reports the one case in which go-smtp needs no domain (RFC 5321 section 4.1.1.3).
func (p *path) isPostmasterRecipient() bool {
	return p.syntax == rcptSyntax && strings.ToLower(p.rawAddress) == "postmaster"
}

// addressForGoSMTP spells an address so that addressFromGoSMTP returns it exactly. An ordinary one is unchanged.
func addressForGoSMTP(address string) string {
	if address == "" {
		return "" // the null sender
	}
	local, domain := message.SplitAddress(address)
	unreadable := local == "" || domain == "" || strings.ContainsAny(domain, domainSpecials)
	if unreadable || strings.HasSuffix(address, placeholderDomain) {
		address += placeholderDomain
		local, domain = message.SplitAddress(address)
	}
	if !strings.ContainsAny(local, localPartSpecials) {
		return address
	}
	// go-smtp removes one level of quotes, so the sender's own quotes get through inside ours.
	return `"` + quoteEscaper.Replace(local) + `"@` + domain
}

// addressFromGoSMTP returns the sender's address, fit to store, from the one that go-smtp passes to the session.
func addressFromGoSMTP(address string) string {
	return printable(strings.TrimSuffix(address, placeholderDomain), maxAddress)
}
