package match

import (
	"errors"
	"regexp"
	"regexp/syntax"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// SubjectRegex holds when the subject matches an RE2 pattern, ignoring case unless the pattern says (?-i).
func SubjectRegex(pattern string) (Term, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return Term{}, err
	}
	if err := checkRegexSize(pattern, tree); err != nil {
		return Term{}, err
	}
	re, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return Term{}, err
	}
	label := phrase.Sprintf("subjectRegex %s", filterValue(pattern))
	return newLeaf(Hints{Substrings: literals(tree)}, leaf{
		needs: PartSummary,
		label: label,
		holds: func(m *Mail) bool { return re.MatchString(m.Subject) },
		whyNot: func(m *Mail) phrase.Text {
			return phrase.Sprintf("its subject %s does not match %s", subjectOf(m), label)
		},
	}), nil
}

// maxRepeatedSteps is how many instructions the counted repeats of a pattern may add. Matching costs their number times
// the length of each subject.
const maxRepeatedSteps = 1000

func checkRegexSize(pattern string, tree *syntax.Regexp) error {
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return err
	}
	if len(program.Inst) > 2*len(pattern)+maxRepeatedSteps {
		return errors.New("its counted repeats make it too slow; use * or + instead of a large {n}")
	}
	return nil
}

// literals returns texts of which every match has one, or nil if there are none.
func literals(re *syntax.Regexp) []string {
	var found []string
	switch re.Op {
	case syntax.OpLiteral:
		found = []string{fold.Loose(string(re.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		found = literals(re.Sub[0])
	case syntax.OpConcat:
		// Any one part will do, and the longest text rules out the most mail.
		for _, sub := range re.Sub {
			these := literals(sub)
			if these != nil && (found == nil || len(these[0]) > len(found[0])) {
				found = these
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			these := literals(sub)
			if these == nil {
				return nil
			}
			found = append(found, these...)
		}
	}
	return found
}
