package check

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

const (
	maxMatchBytes = 240
	contextBytes  = 100     // how much is read on each side of a match
	maxHits       = 200     // for one text, since each may cost a search of the whole mail
	maxTries      = 100_000 // for one text, so that one made of nothing but prefixes stays cheap
)

// pattern is something that a program leaves in a text by mistake. Running each regular expression over the whole
// text would be slow, so it is tried only where its prefix stands.
type pattern struct {
	prefix string
	rest   string               // a regular expression for what follows the prefix
	judge  func(match) Severity // returns noFault where the writer meant the match
}

type compiledPattern struct {
	pattern
	rule   string
	regexp func() *regexp.Regexp
}

var patternsByFirstByte = sync.OnceValue(func() *[256][]compiledPattern {
	index := new([256][]compiledPattern)
	add := func(rule string, patterns []pattern) {
		for _, p := range patterns {
			first := p.prefix[0]
			index[first] = append(index[first], compiledPattern{p, rule, lazyRegexp(`^(?:` + p.rest + `)`)})
		}
	}
	add(unrenderedTemplate, templatePatterns())
	add(unrenderedTemplate, translationPatterns())
	add(placeholderValue, placeholderPatterns())
	add(brokenLink, hostlessPatterns())
	return index
})

// textKind is what kind of text is scanned.
type textKind struct {
	isURL      bool
	nullIsZero bool // "null" is a word of its language
}

// hit is a match that its pattern judged to be a fault.
type hit struct {
	match
	rule     string
	severity Severity
}

// scan yields the template syntax, placeholder values and links without a host that a text has.
func scan(text string, kind textKind) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		index := patternsByFirstByte()
		var tries, hits int
		for i := 0; i < len(text) && tries < maxTries && hits < maxHits; i++ {
			patterns := index[text[i]]
			for j := range patterns {
				if !strings.HasPrefix(text[i:], patterns[j].prefix) {
					continue
				}
				tries++
				h := patterns[j].try(text, i, kind)
				if h.severity == noFault {
					continue
				}
				if !yield(h) {
					return
				}
				hits++
				i += len(h.text) - 1
				break
			}
		}
	}
}

func (p *compiledPattern) try(text string, start int, kind textKind) hit {
	end := start + len(p.prefix)
	rest := p.regexp().FindStringIndex(text[end:min(len(text), end+maxMatchBytes)])
	if rest == nil {
		return hit{}
	}
	m := newMatch(text, start, end+rest[1], kind)
	return hit{match: m, rule: p.rule, severity: p.judge(m)}
}

func always(match) Severity { return Error }

func errorIf(condition bool) Severity {
	if condition {
		return Error
	}
	return noFault
}

func warningIf(condition bool) Severity {
	if condition {
		return Warning
	}
	return noFault
}
