package phrase

import (
	"fmt"
	"strings"
)

// Kind says where a piece of a sentence came from, and so what redaction does to it.
type Kind string

// The kinds of piece.
const (
	Plain    Kind = ""         // catcher's own words, counts, times and IDs
	Filter   Kind = "filter"   // a value that the test gave
	Mail     Kind = "mail"     // words of a mail, such as its subject
	Code     Kind = "code"     // a code or password
	URL      Kind = "url"      // a mail's link
	LinkText Kind = "linkText" // the text of a link, which is part of a body
	Header   Kind = "header"   // the value of a mail's header
	Address  Kind = "address"  // a mail's address
	Reply    Kind = "reply"    // what catcher answered a sender
	Name     Kind = "name"     // a test's name

	FilterHeader Kind = "filterHeader" // a header value that the test gave
	FilterBody   Kind = "filterBody"   // words of a body that the test gave
)

// Piece is part of a sentence.
type Piece struct {
	Kind  Kind   `json:"k,omitempty"`
	Value string `json:"v"`
	Bare  bool   `json:"b,omitempty"` // it is not put in quotes
}

// Text is a sentence that keeps its values apart from its words, so that each value can be redacted by its kind.
// The zero value is no text.
type Text []Piece

// maxValue bounds a stored value. It is longer than what is shown, so that redaction sees a secret that spans the cut.
const maxValue = 1000

// Quoted is a value that is shown in quotes.
func Quoted(kind Kind, value string) Text { return Text{{Kind: kind, Value: Clip(value, maxValue)}} }

// Bare is a value that is shown as it is.
func Bare(kind Kind, value string) Text {
	return Text{{Kind: kind, Value: Clip(value, maxValue), Bare: true}}
}

// Sprintf is fmt.Sprintf for the verbs %s and %d. An argument that is a Text keeps its pieces; any other becomes plain
// words, so it must not come from a mail or a test.
func Sprintf(format string, args ...any) (text Text) {
	for _, arg := range args {
		verb := strings.IndexByte(format, '%')
		text = text.appendPlain(format[:verb])
		format = format[verb+len("%s"):]
		if value, ok := arg.(Text); ok {
			text = append(text, value...)
		} else {
			text = text.appendPlain(fmt.Sprint(arg))
		}
	}
	return text.appendPlain(format)
}

func (t Text) appendPlain(words string) Text {
	if words == "" {
		return t
	}
	return append(t, Piece{Value: words})
}

// Join puts a separator between texts.
func Join(texts []Text, separator string) (joined Text) {
	for i, text := range texts {
		if i > 0 {
			joined = joined.appendPlain(separator)
		}
		joined = append(joined, text...)
	}
	return joined
}

// List names the first few items.
func List(items []Text) Text {
	if len(items) > maxListed {
		return Sprintf("%s and %d more", Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return Join(items, ", ")
}

// QuotedList is List for values that are shown in quotes.
func QuotedList(kind Kind, values []string) Text {
	items := make([]Text, len(values))
	for i, value := range values {
		items[i] = Quoted(kind, value)
	}
	return List(items)
}

// BareList is List for values that are shown as they are.
func BareList(kind Kind, values []string) Text {
	items := make([]Text, len(values))
	for i, value := range values {
		items[i] = Bare(kind, value)
	}
	return List(items)
}

// String returns the sentence with nothing redacted.
func (t Text) String() string { return t.Render(func(_ Kind, value string) string { return value }) }

// Render returns the sentence with each value replaced by what show makes of it.
func (t Text) Render(show func(kind Kind, value string) string) string {
	var out strings.Builder
	for _, piece := range t {
		switch {
		case piece.Kind == Plain:
			out.WriteString(piece.Value)
		case piece.Bare:
			out.WriteString(Clip(show(piece.Kind, piece.Value), maxQuoted))
		default:
			out.WriteString(Quote(show(piece.Kind, piece.Value)))
		}
	}
	return out.String()
}
