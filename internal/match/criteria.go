package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/body"
	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/problem"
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

// Criteria are what a claim asks of a mail: its filter's terms, and the code and link that it must hold.
type Criteria struct {
	Terms []Term
	code  *extract.CodeHint
	link  *extract.LinkHint
}

// NewCriteria checks what a claim asks to be extracted. Either may be nil.
func NewCriteria(code *CodeSpec, link *LinkSpec) (Criteria, error) {
	var c Criteria
	if code != nil {
		pattern, err := compileOptional("code.pattern", code.Pattern)
		if err != nil {
			return Criteria{}, err
		}
		c.code = &extract.CodeHint{Length: code.Length, Pattern: pattern}
	}
	if link != nil {
		if strings.Contains(link.Host, "/") {
			return Criteria{}, problem.Invalid("bad_filter",
				"link.host %s is not a host: leave out the scheme and path, or use link.urlIncludes.", phrase.Quote(link.Host))
		}
		pattern, err := compileOptional("link.urlRegex", link.URLRegex)
		if err != nil {
			return Criteria{}, err
		}
		c.link = &extract.LinkHint{Text: link.Text, URLIncludes: link.URLIncludes, URLRegex: pattern, Host: link.Host}
	}
	return c, nil
}

func compileOptional(field, pattern string) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, problem.Invalid("bad_filter", "%s %s: %v", field, phrase.Quote(pattern), err)
	}
	return re, nil
}

// Code returns the code asked for or, if none was, the one that a person would use.
func (c Criteria) Code(b *body.Body) string { return b.Code(optional.OrZero(c.code)) }

// Link returns the link asked for or, if none was, the one that a person would follow.
func (c Criteria) Link(b *body.Body) string { return b.Link(optional.OrZero(c.link)) }

// Extractable holds for mail that has the code and the link that were asked for.
func (c Criteria) Extractable() Term {
	var terms []Term
	if c.code != nil {
		terms = append(terms, hasCode(*c.code))
	}
	if c.link != nil {
		terms = append(terms, hasLink(*c.link))
	}
	return And(terms...)
}

// Reason says what made a mail match. Its body must be loaded.
func (c Criteria) Reason(m *Mail) phrase.Text {
	var reasons []phrase.Text
	for _, term := range slices.Concat(c.Terms, c.Extractable().Required()) {
		reasons = append(reasons, term.Why(m))
	}
	if reasons == nil {
		return phrase.Sprintf("came after the boundary")
	}
	return phrase.Join(reasons, "; ")
}

// RecipientsToClaim returns the recipients whose copies the claim would take: those that it names, or else all.
func (c Criteria) RecipientsToClaim(s *message.Summary) []string {
	all := s.Envelope.Recipients()
	if len(all) == 0 {
		return []string{""} // an imported mail may name nobody, and is still claimed only once
	}
	if Recipient(c.Terms) == "" {
		return all
	}
	return slices.DeleteFunc(all, func(recipient string) bool { return !c.names(recipient) })
}

func (c Criteria) names(recipient string) bool {
	return slices.ContainsFunc(c.Terms, func(term Term) bool {
		return term.Recipient() != "" && message.AddressMatches(term.Recipient(), recipient)
	})
}

// ClaimedBy returns the ID of a claim that holds a copy which this claim would take, or "" if none does.
func (c Criteria) ClaimedBy(s *message.Summary) string {
	if len(s.Claims) == 0 {
		return ""
	}
	wanted := c.RecipientsToClaim(s)
	for _, claim := range s.Claims {
		if slices.Contains(wanted, claim.Recipient) {
			return claim.ID
		}
	}
	return ""
}

// Unclaimed holds for mail that the claim could take.
func (c Criteria) Unclaimed() Term {
	term := Is("unclaimed", func(m *Mail) bool { return c.ClaimedBy(m.Summary) == "" })
	term.Hints.State = message.StatePartlyUnclaimed
	return term
}
