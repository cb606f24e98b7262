package match

import (
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// Filter says which mail is meant. The service resolves Inbox, Run and After, which depend on what is stored.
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
	Inbox        string `json:"inbox,omitempty" query:"inbox" doc:"Mail for this inbox (its id or address) that came after the inbox's cursor."`
	Run          string `json:"run,omitempty" query:"run" doc:"Mail that carries this run's marker, after the run's cursor if it has one."`
	To           string `json:"to,omitempty" query:"to" doc:"An envelope recipient equals this address, or is at *@domain."`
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
	for _, field := range []struct {
		name, value string
		term        func(string) (Term, error)
	}{
		{"to", s.To, recipientTerm},
		{"from", s.From, sure(Sender.Includes)},
		{"subject", s.Subject, sure(Subject.Includes)},
		{"subjectRegex", s.SubjectRegex, SubjectRegex},
		{"header", s.Header, parseHeaderTerm},
		{"attachment", s.Attachment, sure(Attachment.Includes)},
		{"bodyIncludes", s.BodyIncludes, sure(Body.Includes)},
		{"q", s.Q, ParseSearch},
		{"about", s.About, About},
	} {
		if strings.TrimSpace(field.value) == "" {
			continue
		}
		if len(field.value) > maxValue {
			return Filter{}, refusal.Invalid("bad_filter", "%s is %d bytes long; the most is %d.", field.name, len(field.value), maxValue)
		}
		if fold.Loose(field.value) == "" {
			return Filter{}, refusal.Invalid("bad_filter", "%s %+.60q has no visible character, so it would fit any mail.", field.name, field.value)
		}
		term, err := field.term(field.value)
		if err != nil {
			return Filter{}, refusal.Invalid("bad_filter", "%s %s: %v", field.name, quote(field.value), err)
		}
		f.Terms = append(f.Terms, term.Required()...)
	}
	return f, nil
}

const maxValue = 4096

func sure(term func(string) Term) func(string) (Term, error) {
	return func(value string) (Term, error) { return term(value), nil }
}

func recipientTerm(value string) (Term, error) {
	address, err := ParseRecipient(value)
	return To(address), err
}

// ParseRecipient reads one address or *@domain, as people write them, into canonical form.
func ParseRecipient(value string) (string, error) {
	address := strings.TrimSpace(value)
	if !strings.HasPrefix(address, `"`) && strings.ContainsAny(address, ",;") || strings.HasSuffix(address, ">") {
		parsed := message.ParseAddresses(strings.ReplaceAll(address, ";", ","))
		if len(parsed) != 1 {
			return "", refusal.Invalid("bad_address", "give exactly one address")
		}
		address = parsed[0].Address
	}
	address = Unspaced(address)
	if strings.HasPrefix(address, "@") {
		address = "*" + address
	}
	if strings.Contains(strings.TrimPrefix(address, "*@"), "*") {
		return "", refusal.Invalid("bad_address", "the only wildcard is *@domain; to search for part of an address, use q=to:part")
	}
	return Canonical(address), nil
}

// Unspaced mends an address from a query string, which reads an unescaped + as a space. No unquoted address has one.
func Unspaced(address string) string {
	if strings.HasPrefix(address, `"`) {
		return address
	}
	return strings.ReplaceAll(address, " ", "+")
}

func parseHeaderTerm(value string) (Term, error) {
	name, want, hasValue := strings.Cut(value, ":")
	name, want = strings.TrimSpace(name), strings.TrimSpace(want)
	if name == "" || slices.ContainsFunc([]byte(name), func(c byte) bool { return c <= ' ' || c == '=' }) {
		return Term{}, refusal.Invalid("bad_filter", `write "Name" or "Name: value"`)
	}
	if hasValue {
		return HeaderIs(name, want), nil
	}
	return HasHeader(name), nil
}
