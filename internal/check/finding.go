package check

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity says how sure it is that a finding needs mending.
type Severity string

// The severities, from the worst.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

func (s Severity) rank() int { return slices.Index([]Severity{Info, Warning, Error}, s) }

// AtLeast reports whether s is as bad as other, or worse.
func (s Severity) AtLeast(other Severity) bool { return s.rank() >= other.rank() }

// The rules' names, which clients rely on.
const (
	unrenderedTemplate = "unrendered_template"
	placeholderValue   = "placeholder_value"
	brokenLink         = "broken_link"
	linkMismatch       = "link_mismatch"
	missingCID         = "missing_cid"
	missingAlt         = "missing_alt"
	gmailClipping      = "gmail_clipping"
	noTextPart         = "no_text_part"
	bodiesDiffer       = "bodies_differ"
	bccLeak            = "bcc_leak"
	badFrom            = "bad_from"
	badDate            = "bad_date"
	badMessageID       = "bad_message_id"
	badUnsubscribe     = "bad_unsubscribe"
	badFormat          = "bad_format"
	dkimRule           = "dkim"
)

// Rules gives the name of every rule.
func Rules() []string {
	return []string{
		unrenderedTemplate, placeholderValue, brokenLink, linkMismatch, missingCID, missingAlt, gmailClipping, noTextPart,
		bodiesDiffer, bccLeak, badFrom, badDate, badMessageID, badUnsubscribe, badFormat, dkimRule,
	}
}

// Finding is one thing to know about a mail.
type Finding struct {
	Rule     string   `json:"rule" doc:"A stable name, such as unrendered_template."`
	Severity Severity `json:"severity" enum:"error,warning,info"`
	Where    string   `json:"where" doc:"Such as subject, From header, text line 3 or HTML line 12. Lines are those of the decoded body."`
	Detail   string   `json:"detail"`
}

// place is a part of a mail and, in a body, a line of it.
type place struct {
	part string
	line int
}

const (
	inSubject = "subject"
	inText    = "text"
	inHTML    = "HTML"
)

func inHeader(name string) place { return place{part: name + " header"} }

func (p place) String() string {
	if p.line == 0 {
		return p.part
	}
	return fmt.Sprintf("%s line %d", p.part, p.line)
}

// maxAlike bounds the findings of one rule and severity in one part, so that many mild ones cannot crowd out an error.
const maxAlike = 20

// findings gathers what the rules find.
type findings struct {
	list  []Finding
	alike map[[3]string][]string // by rule, severity and part: what was found
}

// add notes a finding, unless the rule has already found the same thing in that part.
func (f *findings) add(rule string, severity Severity, at place, thing, format string, args ...any) {
	kind := [3]string{rule, string(severity), at.part}
	if things := f.alike[kind]; len(things) < maxAlike && !slices.Contains(things, thing) {
		f.alike[kind] = append(things, thing)
		f.list = append(f.list, Finding{rule, severity, at.String(), fmt.Sprintf(format, args...)})
	}
}

func (f *findings) worstFirst() []Finding {
	slices.SortStableFunc(f.list, func(a, b Finding) int { return cmp.Compare(b.Severity.rank(), a.Severity.rank()) })
	return f.list
}
