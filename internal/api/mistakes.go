package api

import (
	"slices"
	"strings"
)

// rightForm is how to write a field that callers often guess wrongly.
type rightForm struct {
	field   string
	example string
	guesses []string // besides other spellings of field; in lower case, without _ or -
}

var rightForms = []rightForm{
	{"waitMs", `"waitMs": 5000`, []string{"timeout", "timeoutms", "wait", "waitfor", "waittime", "maxwait", "within"}},
	{"settleMs", `"settleMs": 500`, []string{"settle"}},
	{"ttlMs", `"ttlMs": 60000`, []string{"ttl", "expiresin"}},
	{"quietMs", `"quietMs": 5000`, []string{"quiet"}},
	{"delayMs", `"delayMs": 500`, []string{"delay"}},
	{"code", `"code": {} for any code, or "code": {"length": 6}`, []string{"otp"}},
	{"code.length", `"code": {"length": 6}`, []string{"length", "digits"}},
	{"code.pattern", `"code": {"pattern": "[0-9]{6}"}`, []string{"pattern", "regex", "coderegex"}},
	{"link", `"link": {} for any link, or "link": {"text": "Verify"}`, nil},
	{"link.text", `"link": {"text": "Verify"}`, nil},
	{"link.host", `"link": {"host": "localhost"}`, []string{"host"}},
	{"link.urlIncludes", `"link": {"urlIncludes": "/verify"}`, []string{"url", "urlincludes", "linkurl", "linkhref"}},
	{"link.urlRegex", `"link": {"urlRegex": "/verify/.+"}`, []string{"urlregex"}},
	{"inbox", `"inbox": "ID"`, []string{"inboxid", "mailbox"}},
	{"run", `"run": "ID"`, []string{"runid"}},
	{"to", `"to": "reader@example.com"`, []string{"recipient", "sentto"}},
	{"from", `"from": "app@example.com"`, []string{"sender", "sentfrom"}},
	{"subject", `"subject": "Verify", or "subjectRegex": "^Verify"`, []string{"subjectincludes", "subjectcontains"}},
	{"subjectRegex", `"subjectRegex": "^Verify"`, []string{"subjectpattern"}},
	{"bodyIncludes", `"bodyIncludes": "Welcome"`, []string{"body", "text", "contains", "bodycontains"}},
	{"q", `"q": "invoice -draft"`, []string{"query", "search"}},
	{"since", `"since": "2027-01-02T15:04:05Z"`, []string{"receivedafter"}},
	{"minCount", `"minCount": 2`, nil},
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "", ".", "")

// meantForm finds what a caller meant by a name that the route does not have.
func meantForm(name string) (rightForm, bool) {
	plain := strings.ToLower(withoutSeparators.Replace(name))
	for _, form := range rightForms {
		isOtherSpelling := name != form.field && strings.EqualFold(plain, withoutSeparators.Replace(form.field))
		if isOtherSpelling || slices.Contains(form.guesses, plain) {
			return form, true
		}
	}
	return rightForm{}, false
}

// fieldAdvice ends the message about an unknown field of a body.
func fieldAdvice(name string) string {
	form, found := meantForm(name)
	if !found {
		return ""
	}
	return ": use " + form.field + ", as in " + form.example
}

// parameterAdvice ends the message about an unknown query parameter. Only a body has a code or a link.
func parameterAdvice(name string) string {
	form, found := meantForm(name)
	if !found || strings.HasPrefix(form.field, "code") || strings.HasPrefix(form.field, "link") {
		return ""
	}
	return ": use " + form.field
}

// valueAdvice ends the message about a field of a body whose value has the wrong type.
func valueAdvice(field string) string {
	for _, form := range rightForms {
		if form.field == field {
			return ", as in " + form.example
		}
	}
	return ""
}
