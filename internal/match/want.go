package match

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// CodeSpec asks for mail that holds a code.
type CodeSpec struct {
	Length  int    `json:"length,omitempty" minimum:"1" maximum:"256" doc:"The number of characters in the code."`
	Pattern string `json:"pattern,omitempty" doc:"An RE2 pattern for the code; its first group, if it has one, is the code."`
}

// LinkSpec asks for mail that holds a link.
type LinkSpec struct {
	Text        string `json:"text,omitempty" doc:"The link's text includes this."`
	URLIncludes string `json:"urlIncludes,omitempty" doc:"The URL includes this."`
	URLRegex    string `json:"urlRegex,omitempty" doc:"The URL matches this RE2 pattern."`
	Host        string `json:"host,omitempty" doc:"The URL's host is exactly this, with or without a port."`
}

// Want is what a claim asks of a mail.
type Want struct {
	Terms []Term
	code  *extract.CodeHint
	link  *extract.LinkHint
}

// NewWant checks what a claim asks to be extracted. Either may be nil.
func NewWant(code *CodeSpec, link *LinkSpec) (want Want, err error) {
	if code != nil {
		want.code = &extract.CodeHint{Length: code.Length}
		if want.code.Pattern, err = compile("code.pattern", code.Pattern); err != nil {
			return Want{}, err
		}
	}
	if link != nil {
		if strings.Contains(link.Host, "/") {
			return Want{}, refusal.Invalid("bad_filter", "link.host %s is not a host: leave out the scheme and path, or use link.urlIncludes.", quote(link.Host))
		}
		want.link = &extract.LinkHint{Text: link.Text, URLIncludes: link.URLIncludes, Host: link.Host}
		want.link.URLRegex, err = compile("link.urlRegex", link.URLRegex)
	}
	return want, err
}

func compile(field, pattern string) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, refusal.Invalid("bad_filter", "%s %s: %v", field, quote(pattern), err)
	}
	return re, nil
}

// Code gives the code asked for or, if none was, the one that a person would use.
func (w Want) Code(m *Mail) string { return m.Content().Code(optional.OrZero(w.code)) }

// Link gives the link asked for or, if none was, the one that a person would follow.
func (w Want) Link(m *Mail) string { return m.Content().Link(optional.OrZero(w.link)) }

// Extractable reports whether the mail has the code and link that were asked for.
func (w Want) Extractable(m *Mail) bool {
	return (w.code == nil || w.Code(m) != "") && (w.link == nil || w.Link(m) != "")
}

// Recipient is the address or *@domain that the claim names, if any.
func (w Want) Recipient() string {
	for _, term := range w.Terms {
		if term.recipient {
			return term.want
		}
	}
	return ""
}

// Takes gives the recipients whose copies the claim would take: those that it names, or all where it names none.
func (w Want) Takes(s *message.Summary) []string {
	all := Recipients(s.Envelope)
	if len(all) == 0 {
		return []string{""} // an imported mail may name nobody, and is still claimed only once
	}
	if w.Recipient() == "" {
		return all
	}
	return slices.DeleteFunc(all, func(recipient string) bool {
		return !slices.ContainsFunc(w.Terms, func(t Term) bool { return t.recipient && names(t.want, recipient) })
	})
}

// Holder gives the ID of a claim that stands in the way, or "" if the mail is free.
func (w Want) Holder(s *message.Summary) string {
	if len(s.Claims) == 0 {
		return ""
	}
	takes := w.Takes(s)
	for _, claim := range s.Claims {
		if slices.Contains(takes, claim.Recipient) {
			return claim.ID
		}
	}
	return ""
}

// Free holds for mail that the claim could take.
func (w Want) Free() Term {
	term := Is("free", func(m *Mail) bool { return w.Holder(m.Summary) == "" })
	term.State = StatePartlyFree
	return term
}

// Reason says what made a mail match.
func (w Want) Reason(m *Mail) string {
	var reasons []string
	for _, term := range w.Terms {
		switch {
		case term.met != nil:
			reasons = append(reasons, fmt.Sprintf("%s: %s", term, term.met(m)))
		default:
			reasons = append(reasons, term.String())
		}
	}
	if w.code != nil {
		reasons = append(reasons, "has the code")
	}
	if w.link != nil {
		reasons = append(reasons, "has the link")
	}
	if reasons == nil {
		return "came after the boundary"
	}
	return strings.Join(reasons, "; ")
}

// String words a term as a filter field and its value.
func (t Term) String() string {
	switch {
	case t.recipient, t.field == "run", t.field == "is", t.field == "has":
		return t.field + " " + t.want
	case t.Op == OpLeaf:
		return t.field + " " + quote(t.want)
	case t.Op == OpNot:
		return "not " + t.Sub[0].String()
	}
	parts := make([]string, len(t.Sub))
	for i, sub := range t.Sub {
		parts[i] = sub.String()
	}
	return strings.Join(parts, map[Op]string{OpAnd: " and ", OpOr: " or "}[t.Op])
}

// mismatch says how the mail fails the first term that it fails, or "" if it meets them all.
func mismatch(terms []Term, m *Mail) string {
	for _, term := range terms {
		switch {
		case term.Holds(m):
		case term.missed != nil:
			return term.missed(m)
		default:
			return "it does not fit the search " + term.String()
		}
	}
	return ""
}

// lack says which code or link the mail lacks, and which it has.
func (w Want) lack(m *Mail) string {
	if w.code != nil && w.Code(m) == "" {
		wanted := "code"
		if w.code.Length > 0 {
			wanted += fmt.Sprintf(" of %d characters", w.code.Length)
		}
		if w.code.Pattern != nil {
			wanted += " matching " + quote(w.code.Pattern.String())
		}
		if codes := m.Content().Codes(); len(codes) > 0 {
			return fmt.Sprintf("it has no %s, only %s", wanted, quoteAll(codes))
		}
		if w.code.Pattern == nil {
			return fmt.Sprintf("it has no %s; if one is there in an unusual form, describe it with code.pattern", wanted)
		}
		return "it has no " + wanted
	}
	var asked, has []string
	for name, value := range map[string]string{"text": w.link.Text, "urlIncludes": w.link.URLIncludes, "host": w.link.Host} {
		if value != "" {
			asked = append(asked, name+" "+quote(value))
		}
	}
	if w.link.URLRegex != nil {
		asked = append(asked, "urlRegex "+quote(w.link.URLRegex.String()))
	}
	slices.Sort(asked)
	wanted := "action link"
	if asked != nil {
		wanted = "link with " + strings.Join(asked, " and ")
	}
	for _, link := range m.Content().Links() {
		has = append(has, "["+clip(link.Text, 40)+"]("+clip(link.URL, 100)+")")
	}
	if has == nil {
		return fmt.Sprintf("it has no %s, nor any other link", wanted)
	}
	return fmt.Sprintf("it has no %s, only %s", wanted, quoteAll(has))
}
