// Package check finds what is wrong with a mail, without using the network. The checks that do use it are in the
// packages links and spam.
package check

import (
	"github.com/catcher-mail/catcher/internal/check/links"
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
	markup   *markup
	textKind textKind
}

// Run applies every rule.
func Run(m Mail, keys Keys) Report {
	c := &checker{Mail: m, markup: readMarkup(m.Parsed.HTML), findings: newFindings()}
	c.checkWords()
	c.checkHTMLLinks()
	c.checkTextLinks()
	c.checkImages()
	c.checkBodies()
	c.checkHeaders()
	c.checkUnsubscribe()
	c.checkDKIM(keys)
	return Report{Findings: c.worstFirst(), ClientSupport: c.markup.usage.Report()}
}

// Read makes the views of a mail that has no envelope.
func Read(raw []byte) Mail {
	parsed := message.Parse(raw)
	return Mail{Raw: raw, Parsed: parsed, Content: extract.New(parsed.Subject, parsed.Text, parsed.HTML)}
}

// Links returns what the link check needs.
func (m Mail) Links() links.Mail {
	found := links.Mail{Content: m.Content, Unsubscribe: m.Parsed.UnsubscribeURLs()}
	for _, img := range readMarkup(m.Parsed.HTML).images {
		found.Images = append(found.Images, img.src)
	}
	return found
}
