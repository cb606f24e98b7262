package check

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity says how sure it is that a finding needs fixing.
type Severity string

// The severities, from the worst.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// noFault is the severity of something that is not reported.
const noFault Severity = ""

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

// Rules returns the name of every rule.
func Rules() []string {
	return []string{
		unrenderedTemplate, placeholderValue, brokenLink, linkMismatch, missingCID, missingAlt, gmailClipping,
		noTextPart, bodiesDiffer, bccLeak, badFrom, badDate, badMessageID, badUnsubscribe, badFormat, dkimRule,
	}
}

// Finding is one thing to know about a mail.
type Finding struct {
	Rule     string   `json:"rule" doc:"A stable name, such as unrendered_template."`
	Severity Severity `json:"severity" enum:"error,warning,info"`
	Where    string   `json:"where" doc:"Such as subject, From header, text line 3 or HTML line 12. Lines are those of the decoded body."`
	Detail   string   `json:"detail"`
}

// location is a part of a mail and, in a body, a line of it.
type location struct {
	part string
	line int
}

const (
	inSubject = "subject"
	inText    = "text"
	inHTML    = "HTML"
)

func inHeader(name string) location { return location{part: name + " header"} }

func (l location) String() string {
	if l.line == 0 {
		return l.part
	}
	return fmt.Sprintf("%s line %d", l.part, l.line)
}

// maxPerGroup bounds the findings of each group, so that many mild ones cannot crowd out an error.
const maxPerGroup = 20

type findingGroup struct {
	rule     string
	severity Severity
	part     string
}

// findings gathers what the rules find.
type findings struct {
	list []Finding
	keys map[findingGroup][]string
}

func newFindings() findings {
	return findings{list: []Finding{}, keys: map[findingGroup][]string{}}
}

// add records a finding, unless its group already has one with the same key. The key is what was found.
func (f *findings) add(rule string, severity Severity, at location, key, format string, args ...any) {
	group := findingGroup{rule, severity, at.part}
	keys := f.keys[group]
	if len(keys) >= maxPerGroup || slices.Contains(keys, key) {
		return
	}
	f.keys[group] = append(keys, key)
	detail := fmt.Sprintf(format, args...)
	f.list = append(f.list, Finding{Rule: rule, Severity: severity, Where: at.String(), Detail: detail})
}

func (f *findings) worstFirst() []Finding {
	slices.SortStableFunc(f.list, func(a, b Finding) int { return cmp.Compare(b.Severity.rank(), a.Severity.rank()) })
	return f.list
}
