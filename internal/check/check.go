// Package check finds what is wrong with a mail, without using the network. The checks that do use it are in the
// packages links and spam.
package check

import (
	"github.com/catcher-mail/catcher/internal/check/support"
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/message"
)

// Mail is the views of one mail that the rules read.
type Mail struct {
	Raw        []byte
	Parsed     *message.Parsed
	Content    *extract.Mail
	Recipients []string // of the envelope, if there was one
}

// Report is all that can be said of a mail offline.
type Report struct {
	Findings      []Finding             `json:"findings" doc:"Errors first, then warnings, then the rest."`
	ClientSupport support.ClientSupport `json:"clientSupport"`
}

// checker is one run of the rules.
type checker struct {
	Mail
	findings
}

// Run applies every rule.
func Run(m Mail) Report {
	c := &checker{Mail: m, findings: findings{list: []Finding{}, alike: map[[3]string][]string{}}}
	c.checkHeaders()
	return Report{Findings: c.worstFirst(), ClientSupport: support.ClientSupport{Clients: []support.Client{}, Features: []support.Feature{}}}
}
