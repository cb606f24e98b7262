package about

import (
	"slices"
	"strconv"
	"strings"
)

// section is a part of a mail, as a reason names it.
type section string

const (
	inSubject    section = "subject"
	inBody       section = "body"
	inAttachment section = "an attachment's name"
)

// finding is words of the description or the vocabulary that a mail has.
type finding struct {
	section section
	words   []string
}

type findings []finding

// String returns, for instance: subject has "invoice"; body has "acme".
func (found findings) String() string {
	var clauses []string
	for _, where := range []section{inSubject, inBody, inAttachment} {
		var quoted []string
		for _, f := range found {
			for _, word := range f.words {
				if f.section == where && !slices.Contains(quoted, strconv.Quote(word)) {
					quoted = append(quoted, strconv.Quote(word))
				}
			}
		}
		if len(quoted) > 0 {
			clauses = append(clauses, string(where)+" has "+strings.Join(quoted, " and "))
		}
	}
	return strings.Join(clauses, "; ")
}
