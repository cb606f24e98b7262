package smtp

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// parameter is one extension parameter of MAIL or RCPT, such as SIZE=1000.
type parameter struct {
	text  string // as sent
	name  string // in upper case
	value string
}

func parseParameters(s string) []parameter {
	var parameters []parameter
	for text := range strings.FieldsSeq(s) {
		name, value, _ := strings.Cut(text, "=")
		parameters = append(parameters, parameter{text: text, name: strings.ToUpper(name), value: value})
	}
	return parameters
}

// isUnderstood reports whether the parameter passes without a warning. SIZE is the only one whose value we use.
func (p parameter) isUnderstood(syntax *pathSyntax) bool {
	if !slices.Contains(syntax.parameters, p.name) {
		return false
	}
	if p.name == "SIZE" {
		_, err := strconv.ParseUint(p.value, 10, 63)
		return err == nil
	}
	return true
}

// parametersForGoSMTP leaves out the parameters that go-smtp would refuse, and reports whether it changed any.
func parametersForGoSMTP(syntax *pathSyntax, parameters []parameter) (texts []string, changed bool) {
	for _, p := range parameters {
		switch {
		case !slices.Contains(syntax.parameters, p.name):
			changed = true
		case p.isAcceptedByGoSMTP():
			texts = append(texts, p.text)
		case p.isHugeSize():
			texts = append(texts, "SIZE="+strconv.FormatUint(math.MaxUint32, 10))
			changed = true
		default:
			changed = true
		}
	}
	return texts, changed
}

// isHugeSize reports whether the parameter announces more than the 32 bits that go-smtp reads.
func (p parameter) isHugeSize() bool {
	_, err := strconv.ParseUint(p.value, 10, 32)
	return p.name == "SIZE" && errors.Is(err, strconv.ErrRange)
}

const (
	xtext   = `(?:[!-*,-<>-~]|\+[2-6][0-9A-F]|\+7[0-9A-E])+` // printable ASCII, encoded as in RFC 3461 section 4
	dotAtom = `(?:[\w.!#$%&'*/?^{|}~-]|\+2B|\+3D)+`          // an unquoted local part or a domain, as xtext
)

var (
	envelopeIDValue        = regexp.MustCompile(`^` + xtext + `$`)
	authValue              = regexp.MustCompile(`^(?:<>|` + dotAtom + `@` + dotAtom + `)$`)
	originalRecipientValue = regexp.MustCompile(`^(?:(?i:rfc822);` + xtext + `|(?i:utf-8);[^[:cntrl:]\\+=]+)$`)
)

// isAcceptedByGoSMTP checks the value as go-smtp's handleMail and handleRcpt do. Where in doubt it returns false.
func (p parameter) isAcceptedByGoSMTP() bool {
	switch p.name {
	case "SIZE":
		_, err := strconv.ParseUint(p.value, 10, 32)
		return err == nil
	case "SMTPUTF8", "REQUIRETLS":
		return !strings.Contains(p.value, "=")
	case "BODY":
		return isOneOf(p.value, "7BIT", "8BITMIME")
	case "RET":
		return isOneOf(p.value, "FULL", "HDRS")
	case "ENVID":
		return envelopeIDValue.MatchString(p.value)
	case "AUTH":
		return authValue.MatchString(p.value)
	case "NOTIFY":
		return isNotifyValue(p.value)
	case "ORCPT":
		return originalRecipientValue.MatchString(p.value)
	}
	return false
}

// isNotifyValue follows RFC 3461 section 4.1: NEVER alone, or a list of events with no repeats.
func isNotifyValue(value string) bool {
	if isOneOf(value, "NEVER") {
		return true
	}
	events := strings.Split(strings.ToUpper(value), ",")
	for i, event := range events {
		if !isOneOf(event, "SUCCESS", "FAILURE", "DELAY") || slices.Contains(events[:i], event) {
			return false
		}
	}
	return true
}

func isOneOf(value string, upperCaseWords ...string) bool {
	return slices.Contains(upperCaseWords, strings.ToUpper(value))
}
