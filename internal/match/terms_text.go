package match

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match/about"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// Anywhere holds when the subject, an address, a file name or a body has text in it, ignoring case and accents.
func Anywhere(text string) Term {
	want := fold.Loose(text)
	return newLeaf(Hints{Substrings: []string{want}}, leaf{
		needs: PartSearchText,
		label: phrase.Sprintf("q %s", filterValue(text)),
		holds: func(m *Mail) bool {
			seen, _, _ := strings.Cut(m.SearchText, fold.GroupSeparator)
			return strings.Contains(seen, want)
		},
		whyNot: func(*Mail) phrase.Text { return phrase.Sprintf("it has %s nowhere (q)", filterValue(text)) },
	})
}

// Indexed is Anywhere for the whole search text, which also has link URLs, hidden text and attached mail.
func Indexed(text string) Term {
	want := fold.Loose(text)
	term := Anywhere(text)
	term.leaf.holds = func(m *Mail) bool { return strings.Contains(m.SearchText, want) }
	return term
}

// About holds when the mail fits a plain description such as "password reset email".
func About(description string) (Term, error) {
	parsed, err := about.Parse(description)
	if err != nil {
		return Term{}, err
	}
	fits := func(m *Mail) (reason string, ok bool) {
		reason, ok = parsed.Fits(m.Subject, m.Body.Text(), m.Body.Filenames())
		// A text body may be a mere stub, so what the HTML shows is tried too.
		if !ok && m.Body.Parsed.Text != "" && m.Body.Parsed.HTML != "" {
			return parsed.Fits(m.Subject, m.Body.Visible(), m.Body.Filenames())
		}
		return reason, ok
	}
	return newLeaf(Hints{Substrings: parsed.Needles()}, leaf{
		needs: PartBody,
		label: phrase.Sprintf("about %s", filterValue(description)),
		holds: func(m *Mail) bool {
			_, ok := fits(m)
			return ok
		},
		why: func(m *Mail) phrase.Text {
			reason, _ := fits(m)
			return phrase.Bare(phrase.Mail, reason)
		},
		whyNot: func(m *Mail) phrase.Text {
			return phrase.Sprintf("its subject %s and body are not about %s", subjectOf(m), filterValue(description))
		},
	}), nil
}

// SourceIncludes holds when a header value or the body has text in it as sent, with markup and encodings, ignoring
// case. The index holds decoded text only, so this reads every mail.
func SourceIncludes(text string) Term {
	want := bytes.ToLower([]byte(text))
	hasText := func(source []byte) bool { return containsLowered(source, want) }
	return property(phrase.Sprintf("written with %s", phrase.Quoted(phrase.FilterBody, text)), PartBody, func(m *Mail) bool {
		for _, header := range m.Body.Parsed.Headers {
			if hasText([]byte(header.Raw)) {
				return true
			}
		}
		return hasText(m.Body.Parsed.Root.Encoded())
	})
}

const sourcePieceSize = 1 << 20

// containsLowered lowers the source in overlapping pieces, since all of it could take three times the mail's size.
func containsLowered(source, want []byte) bool {
	overlap := utf8.UTFMax * (len(want) + 2)
	for start := 0; start == 0 || start < len(source); start += sourcePieceSize {
		if bytes.Contains(bytes.ToLower(source[start:min(start+sourcePieceSize+overlap, len(source))]), want) {
			return true
		}
	}
	return false
}

// features are what has: can ask for.
var features = map[string]func(*message.Preview) bool{
	"attachment": func(p *message.Preview) bool { return p.Attachments > 0 },
	"inline":     func(p *message.Preview) bool { return p.Inline > 0 },
	"code":       func(p *message.Preview) bool { return p.Code != "" },
	"link":       func(p *message.Preview) bool { return p.Link != "" },
}

func featureToken(feature string) string { return "has:" + feature }

// Has holds when the mail has an "attachment", an "inline" image, a "code" or a "link". ok is false for any other word.
func Has(feature string) (term Term, ok bool) {
	has, ok := features[feature]
	if !ok {
		return Term{}, false
	}
	return newLeaf(Hints{IndexToken: featureToken(feature)}, leaf{
		needs:  PartPreview,
		label:  phrase.Sprintf("has %s", feature),
		holds:  func(m *Mail) bool { return has(m.Preview) },
		whyNot: func(*Mail) phrase.Text { return phrase.Sprintf("it has no %s", feature) },
	}), true
}
