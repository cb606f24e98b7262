// Package extract reads a mail's bodies as a person sees them, and finds its one-time code and action link.
package extract

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const (
	snippetLength    = 160
	maxSubjectLength = 1000
)

// Mail is one mail's subject and bodies. Each answer is worked out when first asked for, and kept.
// A Mail is for one goroutine at a time.
type Mail struct {
	subject, text, html string

	subjectPage, htmlPage, textPage *page
	codes                           [2][]scoredCode // by body
}

// New takes decoded UTF-8 bodies, either of which may be empty.
func New(subject, text, html string) *Mail {
	return &Mail{subject: subject, text: text, html: html}
}

// Text returns the text body or, if that is blank, readable text made from the HTML, with link targets.
func (m *Mail) Text() string {
	if strings.TrimSpace(m.text) != "" {
		return m.text
	}
	return cellsToSpaces(m.fromHTML().withTargets())
}

// Visible returns the words that the HTML shows, with line breaks between blocks and spaces between cells.
func (m *Mail) Visible() string {
	return cellsToSpaces(m.fromHTML().text)
}

// Snippet returns a one-line preview of the mail.
func (m *Mail) Snippet() string {
	text := m.fromHTML().text
	if text == "" {
		text = m.text
	}
	line := make([]byte, 0, 2*snippetLength)
	for word := range strings.FieldsSeq(text) {
		if len(word) > 1 && !isAlnum(word[0]) && strings.TrimFunc(word, isDecoration) == "" {
			continue
		}
		line = append(append(line, head(word, utf8.UTFMax*(snippetLength+1))...), ' ')
		if len(line) > snippetLength && utf8.RuneCount(line) > snippetLength+1 {
			return string(bytes.Runes(line)[:snippetLength-1]) + "…"
		}
	}
	return strings.TrimSuffix(string(line), " ")
}

func (m *Mail) fromHTML() *page {
	if m.htmlPage == nil {
		m.htmlPage = readHTML(m.html)
	}
	return m.htmlPage
}

func (m *Mail) fromText() *page {
	if m.textPage == nil {
		m.textPage = readText(m.text)
	}
	return m.textPage
}

func (m *Mail) fromSubject() *page {
	if m.subjectPage == nil {
		m.subjectPage = &page{text: head(m.subject, maxSubjectLength)}
	}
	return m.subjectPage
}

// bodies yields the HTML first, since that is what a person is shown, and reads the text only if asked for more.
func (m *Mail) bodies(yield func(int, *page) bool) {
	if m.html != "" && !yield(0, m.fromHTML()) {
		return
	}
	if m.text != "" || m.html == "" {
		yield(1, m.fromText())
	}
}

func cellsToSpaces(text string) string {
	return strings.ReplaceAll(text, "\t", " ")
}
