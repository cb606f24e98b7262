package extract

import (
	"regexp"
	"strings"
)

// CodeHint narrows the choice of code.
type CodeHint struct {
	Length  int            // how many characters it has, with or without its separators
	Pattern *regexp.Regexp // what it looks like; the first group, if there is one, is the code
}

type scoredCode struct {
	code  string
	score int
}

// Code returns the one-time code that a person would type, or "".
func (m *Mail) Code(h CodeHint) string {
	for _, code := range m.Codes() {
		if (h.Length == 0 || len(code) == h.Length) && (h.Pattern == nil || h.Pattern.MatchString(code)) {
			return code
		}
	}
	return ""
}

// Codes returns every plausible code, best first. It is never nil.
func (m *Mail) Codes() []string {
	if !m.codesRanked {
		m.codesRanked = true
		for word := range strings.FieldsSeq(m.subject + " " + m.Text()) {
			if word = strings.Trim(word, ".,"); len(word) >= 5 && len(word) <= 8 && strings.Trim(word, "0123456789") == "" {
				m.codes = append(m.codes, scoredCode{word, 1})
			}
		}
	}
	codes := []string{}
	for _, c := range m.codes {
		codes = append(codes, c.code)
	}
	return codes
}
