package extract

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/page"
	"github.com/catcher-mail/catcher/internal/vocabulary"
)

// maxSentenceBytes is how much of a sentence is read on each side of a point in it.
const maxSentenceBytes = 320

// document is a subject or a body, read by sentences. A line or a table cell is a sentence too.
type document struct {
	*page.Page
	splitter  vocabulary.Splitter
	phrases   map[string]phrase // by their text; the documents of a mail share it
	isSubject bool
}

func newDocument(p *page.Page, phrases map[string]phrase) *document {
	d := &document{Page: p, phrases: phrases, splitter: vocabulary.Splitter{SplitAtTabs: true}}
	if p.IsPlainText {
		d.splitter.IsWrapped = isWrapped
	}
	return d
}

// isWrapped reports whether the line break between the two texts only wraps a long sentence. A single word on the
// next line does not continue it, since that may be a code.
func isWrapped(before, after string) bool {
	const minWrappedLine = 50
	line := chars.Tail(before, minWrappedLine)
	if len(before) < minWrappedLine || strings.Contains(line, "\n") || !unicode.IsLower(chars.First(after)) {
		return false
	}
	nextLine, _, _ := strings.Cut(chars.Head(after, minWrappedLine), "\n")
	return strings.Contains(nextLine, " ") && !strings.HasSuffix(strings.TrimSpace(line), ":")
}

func span(start, end int) page.Span { return page.Span{Start: start, End: end} }

// sentenceAround widens s to its sentence.
func (d *document) sentenceAround(s page.Span) page.Span {
	earliest := s.Start - len(chars.Tail(d.Text[:s.Start], maxSentenceBytes))
	for s.Start > earliest && !d.splitter.EndsAt(d.Text, s.Start) {
		s.Start--
	}
	latest := s.End + len(chars.Head(d.Text[s.End:], maxSentenceBytes))
	for s.End < latest {
		s.End++
		if d.splitter.EndsAt(d.Text, s.End) {
			break
		}
	}
	return s
}

// sentenceBefore returns the sentence before s. It is empty if none is near.
func (d *document) sentenceBefore(s page.Span) page.Span {
	near := chars.Tail(d.Text[:s.Start], maxSentenceBytes)
	i := strings.LastIndexFunc(near, chars.IsLetterOrDigit)
	if i < 0 {
		return page.Span{}
	}
	offset := s.Start - len(near) + i
	return d.sentenceAround(span(offset, offset))
}

// sentenceAfter returns the sentence after s. It is empty if none is near.
func (d *document) sentenceAfter(s page.Span) page.Span {
	near := chars.Head(d.Text[s.End:], maxSentenceBytes)
	i := strings.IndexFunc(near, chars.IsLetterOrDigit)
	if i < 0 {
		return span(len(d.Text), len(d.Text))
	}
	return d.sentenceAround(span(s.End+i, s.End+i))
}

// phrase reads a text once, however many candidates lie near it and though both bodies have it.
func (d *document) phrase(s page.Span) phrase {
	text := d.Slice(s)
	if known, ok := d.phrases[text]; ok {
		return known
	}
	p := readPhrase(text)
	d.phrases[text] = p
	return p
}

func (d *document) all() page.Span { return span(0, len(d.Text)) }
