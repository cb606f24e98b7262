package about

import (
	"slices"
	"strconv"
	"strings"
)

// place is a part of a mail, as a reason names it.
type place string

const (
	inSubject    place = "subject"
	inBody       place = "body"
	inAttachment place = "an attachment's name"
)

// finding is words of the description or the vocabulary that a mail has.
type finding struct {
	place place
	words []string
}

type findings []finding

// String gives, for instance: subject has "invoice"; body has "acme".
func (found findings) String() string {
	var clauses []string
	for _, where := range []place{inSubject, inBody, inAttachment} {
		var quoted []string
		for _, f := range found {
			for _, word := range f.words {
				if f.place == where && !slices.Contains(quoted, strconv.Quote(word)) {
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
