package match

import (
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/problem"
)

// Filter says which mail is meant. Package window resolves Inbox, Run and After, which depend on what is stored.
type Filter struct {
	Inbox string // an ID or an address
	Run   string
	After string // a cursor
	Since time.Time
	Terms []Term
}

// Where makes a filter of terms alone.
func Where(terms ...Term) Filter { return Filter{Terms: terms} }

// HasBoundary reports whether the filter keeps out the mail of earlier tests.
func (f Filter) HasBoundary() bool {
	return f.Inbox != "" || f.Run != "" || f.After != "" || !f.Since.IsZero()
}

// IsEmpty reports whether the filter holds for all mail because it says nothing.
func (f Filter) IsEmpty() bool { return !f.HasBoundary() && len(And(f.Terms...).Required()) == 0 }

// Spec is a filter as callers write it, in a query string or in JSON.
type Spec struct {
	Inbox        string `json:"inbox,omitempty" query:"inbox" pattern:"\\S" doc:"Mail for this inbox (its id or address) that came after the inbox's cursor."`
	Run          string `json:"run,omitempty" query:"run" doc:"Mail that carries this run's marker, after the run's cursor if it has one."`
	To           string `json:"to,omitempty" query:"to" pattern:"\\S" doc:"An envelope recipient equals this address, or is at *@domain."`
	From         string `json:"from,omitempty" query:"from" doc:"The From header or the envelope sender includes this."`
	Subject      string `json:"subject,omitempty" query:"subject" doc:"The subject includes this."`
	SubjectRegex string `json:"subjectRegex,omitempty" query:"subjectRegex" doc:"The subject matches this RE2 pattern."`
	BodyIncludes string `json:"bodyIncludes,omitempty" query:"bodyIncludes" doc:"The text of either body includes this."`
	Attachment   string `json:"attachment,omitempty" query:"attachment" doc:"An attachment's name includes this."`
	Header       string `json:"header,omitempty" query:"header" doc:"'Name' exists, or 'Name: value' equals."`
	About        string `json:"about,omitempty" query:"about" doc:"A plain description, such as 'password reset email'."`
	Q            string `json:"q,omitempty" query:"q" doc:"A search: words or parts of words, \"a phrase\", -not, to: from: subject: run: tag: is: has:"`
	After        string `json:"after,omitempty" query:"after" doc:"Mail that came after this cursor."`
	Since        string `json:"since,omitempty" query:"since" doc:"Mail that came at or after this time, such as 2027-01-02T15:04:05Z."`
}

// Filter checks every field and builds the filter.
func (s Spec) Filter() (Filter, error) {
	f := Filter{Inbox: strings.TrimSpace(s.Inbox), Run: strings.TrimSpace(s.Run), After: strings.TrimSpace(s.After)}
	if f.Run != "" {
		if err := CheckRunID(f.Run); err != nil {
			return Filter{}, err
		}
	}
	if s.Since != "" {
		var err error
		if f.Since, err = ParseTime("since", s.Since); err != nil {
			return Filter{}, err
		}
	}
	for _, field := range s.fields() {
		if strings.TrimSpace(field.value) == "" {
			continue
		}
		term, err := field.term()
		if err != nil {
			return Filter{}, err
		}
		f.Terms = append(f.Terms, term.Required()...)
	}
	return f, nil
}

// specField is a field of a Spec that becomes a term.
type specField struct {
	name, value string
	parse       func(value string) (Term, error)
}

// fields lists the cheapest terms first.
func (s Spec) fields() []specField {
	return []specField{
		{"to", s.To, recipientTerm},
		{"from", s.From, noError(Sender.Includes)},
		{"subject", s.Subject, noError(Subject.Includes)},
		{"subjectRegex", s.SubjectRegex, SubjectRegex},
		{"header", s.Header, parseHeaderTerm},
		{"attachment", s.Attachment, noError(Attachment.Includes)},
		{"bodyIncludes", s.BodyIncludes, noError(Body.Includes)},
		{"q", s.Q, ParseSearch},
		{"about", s.About, About},
	}
}

const maxValue = 4096

func (f specField) term() (Term, error) {
	if len(f.value) > maxValue {
		return Term{}, problem.Invalid("bad_filter", "%s is %d bytes long; the most is %d.", f.name, len(f.value), maxValue)
	}
	if fold.Loose(f.value) == "" {
		return Term{}, problem.Invalid("bad_filter",
			"%s %+.60q has no visible character, so it would fit any mail.", f.name, f.value)
	}
	term, err := f.parse(f.value)
	if err != nil {
		return Term{}, problem.Invalid("bad_filter", "%s %s: %v", f.name, phrase.Quote(f.value), err)
	}
	return term, nil
}

func noError(term func(string) Term) func(string) (Term, error) {
	return func(value string) (Term, error) { return term(value), nil }
}

func recipientTerm(value string) (Term, error) {
	address, err := ParseRecipient(value)
	return To(address), err
}

func parseHeaderTerm(value string) (Term, error) {
	name, want, hasValue := strings.Cut(value, ":")
	name, want = strings.TrimSpace(name), strings.TrimSpace(want)
	if name == "" || slices.ContainsFunc([]byte(name), func(c byte) bool { return c <= ' ' || c == '=' }) {
		return Term{}, problem.Invalid("bad_filter", `write "Name" or "Name: value"`)
	}
	if hasValue {
		return HeaderIs(name, want), nil
	}
	return HasHeader(name), nil
}
