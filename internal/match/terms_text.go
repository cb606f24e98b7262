package match

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match/about"
	"github.com/catcher-mail/catcher/internal/message"
)

// Field is some of a mail's text, all of it part of its SearchText.
type Field struct {
	name   string // as the filter spells it
	noun   string // as an explanation does
	opens  bool
	secret bool // never quoted in an explanation
	values func(*Mail) []string
}

// The fields that Includes and Resembles can look in.
var (
	Subject    = Field{name: "subject", noun: "subject", values: func(m *Mail) []string { return []string{m.Subject} }}
	Sender     = Field{name: "from", noun: "sender", values: func(m *Mail) []string { return senders(m.Summary) }}
	Addressees = Field{name: "to", noun: "recipient", values: func(m *Mail) []string { return addressees(m.Summary) }}
	Body       = Field{name: "bodyIncludes", noun: "body", opens: true, secret: true, values: (*Mail).bodies}
	Attachment = Field{name: "attachment", noun: "attachment", opens: true, values: (*Mail).filenames}
)

// Includes holds when the field has text in it, ignoring case and spacing.
func (f Field) Includes(text string) Term { return f.includes(text, fold.Words) }

// Resembles is Includes, ignoring accents too.
func (f Field) Resembles(text string) Term { return f.includes(text, fold.Loose) }

func (f Field) includes(text string, folded func(string) string) Term {
	want := folded(text)
	return Term{
		Op: OpLeaf, field: f.name, want: text, opens: f.opens, Needles: []string{fold.Loose(text)},
		holds: func(m *Mail) bool {
			return slices.ContainsFunc(f.values(m), func(value string) bool { return strings.Contains(folded(value), want) })
		},
		missed: func(m *Mail) string {
			if f.secret {
				return fmt.Sprintf("its %s does not include %s (%s)", f.noun, quote(text), f.name)
			}
			got := slices.Compact(f.values(m))
			if len(got) == 0 {
				return fmt.Sprintf("it has no %s, and one named like %s was wanted", f.noun, quote(text))
			}
			if f.noun != f.name {
				return fmt.Sprintf("its %s %s does not include %s (%s)", f.noun, quoteAll(got), quote(text), f.name)
			}
			return fmt.Sprintf("its %s %s does not include %s", f.noun, quoteAll(got), quote(text))
		},
	}
}

// Anywhere holds when the subject, an address, a file name or a body has text in it, ignoring case and accents.
func Anywhere(text string) Term {
	needle := fold.Loose(text)
	return Term{
		Op: OpLeaf, field: "q", want: text, opens: true, Needles: []string{needle}, byNeedle: true,
		holds:  func(m *Mail) bool { return strings.Contains(m.SearchText(), needle) },
		missed: func(*Mail) string { return "it has " + quote(text) + " nowhere (q)" },
	}
}

// SubjectRegex holds when the subject matches an RE2 pattern, ignoring case unless the pattern says (?-i).
func SubjectRegex(pattern string) (Term, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return Term{}, err
	}
	re, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return Term{}, err
	}
	return Term{
		Op: OpLeaf, field: "subjectRegex", want: pattern, Needles: literals(tree),
		holds: func(m *Mail) bool { return re.MatchString(m.Subject) },
		missed: func(m *Mail) string {
			return fmt.Sprintf("its subject %s does not match subjectRegex %s", quote(m.Subject), quote(pattern))
		},
	}, nil
}

// literals gives texts of which every match has one, or nil if there are none.
func literals(re *syntax.Regexp) []string {
	var found []string
	switch re.Op {
	case syntax.OpLiteral:
		found = []string{fold.Loose(string(re.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		found = literals(re.Sub[0])
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if these := literals(sub); these != nil && (found == nil || len(these[0]) > len(found[0])) {
				found = these
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			these := literals(sub)
			if these == nil {
				return nil
			}
			found = append(found, these...)
		}
	}
	return found
}

// About holds when the mail fits a plain description such as "password reset email".
func About(description string) (Term, error) {
	parsed, err := about.Parse(description)
	if err != nil {
		return Term{}, err
	}
	fits := func(m *Mail) (string, bool) {
		// A text body may be a mere stub, so what the HTML shows has its turn too.
		reason, ok := parsed.Fits(m.Subject, m.Content().Text(), m.filenames())
		if !ok && m.Parsed().Text != "" && m.Parsed().HTML != "" {
			return parsed.Fits(m.Subject, m.Content().Visible(), m.filenames())
		}
		return reason, ok
	}
	return Term{
		Op: OpLeaf, field: "about", want: description, opens: true, Needles: parsed.Needles(),
		holds: func(m *Mail) bool { _, ok := fits(m); return ok },
		met:   func(m *Mail) string { reason, _ := fits(m); return reason },
		missed: func(m *Mail) string {
			return fmt.Sprintf("its subject %s and body are not about %s", quote(m.Subject), quote(description))
		},
	}, nil
}

// HasHeader holds when the mail has a header of this name.
func HasHeader(name string) Term {
	return headerTerm(name, name, headerMark(name), func(string) bool { return true })
}

// HeaderIs holds when a header of this name has this value.
func HeaderIs(name, value string) Term {
	want := fold.Words(value)
	return headerTerm(name, name+": "+value, headerMark(name)+want, func(got string) bool { return fold.Words(got) == want })
}

// HeaderIncludes holds when a header of this name has text in it.
func HeaderIncludes(name, text string) Term {
	want := fold.Words(text)
	return headerTerm(name, name+": "+text, headerMark(name), func(got string) bool { return strings.Contains(fold.Words(got), want) })
}

func headerTerm(name, want, mark string, fits func(value string) bool) Term {
	return Term{
		Op: OpLeaf, field: "header", want: want, opens: true, Mark: mark,
		holds: func(m *Mail) bool { return slices.ContainsFunc(m.Head().Values(name), fits) },
		missed: func(m *Mail) string {
			if got := m.Head().Values(name); len(got) > 0 {
				return fmt.Sprintf("its %s header is %s, and %s was wanted", name, quoteAll(got), quote(want))
			}
			return "it has no header " + quote(want)
		},
	}
}

func headerMark(name string) string { return "header:" + fold.Case(name) + ":" }

// features are what has: can ask for.
var features = map[string]func(*message.Digest) bool{
	"attachment": func(d *message.Digest) bool { return d.Attachments > 0 },
	"inline":     func(d *message.Digest) bool { return d.Inline > 0 },
	"code":       func(d *message.Digest) bool { return d.Code != "" },
	"link":       func(d *message.Digest) bool { return d.Link != "" },
}

// Has holds when the mail has an "attachment", an "inline" image, a "code" or a "link". ok is false for any other word.
func Has(feature string) (term Term, ok bool) {
	has, ok := features[feature]
	return Term{
		Op: OpLeaf, field: "has", want: feature, opens: true, Mark: "has:" + feature,
		holds:  func(m *Mail) bool { return has(m.Digested().Digest) },
		missed: func(*Mail) string { return "it has no " + feature },
	}, ok
}
