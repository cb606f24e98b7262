// Package check finds what is wrong with a mail, without using the network. The checks that do use it are in the
// packages links and spam.
package check

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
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
	htmlSize int // before any cut
	markup   *markup
	textKind textKind
}

// Run applies every rule.
func Run(m Mail, keys Keys) Report {
	c := &checker{Mail: m.withShortHTML(), htmlSize: len(m.Parsed.HTML), findings: newFindings()}
	c.markup = readMarkup(c.Parsed.HTML)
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

// maxBodyBytes is how much of the HTML is checked. The rules take several times that in memory.
const maxBodyBytes = 4 << 20

// withShortHTML cuts a longer HTML body, before a tag so that no link is left half.
func (m Mail) withShortHTML() Mail {
	if len(m.Parsed.HTML) <= maxBodyBytes {
		return m
	}
	parsed := *m.Parsed
	parsed.HTML = chars.Head(parsed.HTML, maxBodyBytes)
	if lastTag := strings.LastIndexByte(parsed.HTML, '<'); lastTag > gmailLimit {
		parsed.HTML = parsed.HTML[:lastTag]
	}
	m.Parsed = &parsed
	m.Content = extract.New(parsed.Subject, parsed.Text, parsed.HTML)
	return m
}

// Read makes the views of a mail that has no envelope.
func Read(raw []byte) Mail {
	parsed := message.Parse(raw)
	return Mail{Raw: raw, Parsed: parsed, Content: extract.New(parsed.Subject, parsed.Text, parsed.HTML)}
}

// Links returns what the link check needs.
func (m Mail) Links() links.Mail {
	m = m.withShortHTML()
	found := links.Mail{Content: m.Content, Unsubscribe: m.Parsed.UnsubscribeURLs()}
	for _, img := range readMarkup(m.Parsed.HTML).images {
		found.Images = append(found.Images, img.src)
	}
	return found
}
