// Package extract finds a mail's one-time code and its action link.
//
// For codes, a scanner lists what looks like one (candidates.go), the words around each are read (code_context.go),
// and the evidence is added up (code_score.go). Passwords, tokens and keys may have any symbol, so they have a scanner
// of their own (secrets.go), and need a label (secret_label.go, secret_score.go).
// Links are judged the same way (link_evidence.go, link_score.go).
package extract

import (
	"cmp"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
)

const maxSubjectLength = 1000

// Mail is one mail's subject and bodies. Each body is read when first needed, and kept.
// A Mail is for one goroutine at a time.
type Mail struct {
	subject, text, html          string
	subjectDoc, textDoc, htmlDoc *document
	rankedCodes                  map[*document][]scoredCode // by body
	phrases                      map[string]phrase
}

// New takes decoded UTF-8 bodies, either of which may be empty.
func New(subject, text, html string) *Mail {
	return &Mail{subject: subject, text: text, html: html, phrases: map[string]phrase{}}
}

// Text returns the text body or, if that is blank, readable text made from the HTML, with link targets.
func (m *Mail) Text() string {
	if strings.TrimSpace(m.text) != "" {
		return m.text
	}
	return m.htmlDocument().VisibleWithURLs()
}

// Visible returns the words that the HTML shows, with line breaks between blocks and spaces between cells.
func (m *Mail) Visible() string {
	return m.htmlDocument().Visible()
}

// Unseen returns the HTML's hidden text and the URLs of its links.
func (m *Mail) Unseen() []string {
	html := m.htmlDocument()
	texts := []string{html.Hidden}
	for _, link := range html.Links {
		texts = append(texts, link.URL)
	}
	return texts
}

// Snippet returns a one-line preview of the mail.
func (m *Mail) Snippet() string {
	return page.Snippet(cmp.Or(m.htmlDocument().Text, m.text))
}

// Bodies returns the mail as a reader of only its text, and of only its HTML, sees it.
func (m *Mail) Bodies() (text, html *Mail) {
	text = New(m.subject, m.text, "")
	text.subjectDoc = m.subjectDocument()
	text.textDoc = m.textDocument()
	html = New(m.subject, "", m.html)
	html.subjectDoc = m.subjectDocument()
	html.htmlDoc = m.htmlDocument()
	return text, html
}

func (m *Mail) htmlDocument() *document {
	if m.htmlDoc == nil {
		m.htmlDoc = newDocument(page.FromHTML(m.html), m.phrases)
	}
	return m.htmlDoc
}

func (m *Mail) textDocument() *document {
	if m.textDoc == nil {
		m.textDoc = newDocument(page.FromText(m.text), m.phrases)
	}
	return m.textDoc
}

func (m *Mail) subjectDocument() *document {
	if m.subjectDoc == nil {
		m.subjectDoc = newDocument(&page.Page{Text: chars.Head(m.subject, maxSubjectLength)}, m.phrases)
		m.subjectDoc.isSubject = true
	}
	return m.subjectDoc
}

// eachBody yields the HTML first, since that is what a person is shown, and reads the text only if asked for more.
func (m *Mail) eachBody(yield func(*document) bool) {
	if m.html != "" && !yield(m.htmlDocument()) {
		return
	}
	if m.text != "" || m.html == "" {
		yield(m.textDocument())
	}
}
