package check

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	longestMatch = 240
	reach        = 100     // how much is read on each side of a match
	maxHits      = 200     // for one text, since each may cost a search of the whole mail
	maxTries     = 100_000 // for one text, so that one made of nothing but openers stays cheap
)

// pattern is something that a program leaves in a text by mistake. Running each regular expression over the whole
// text would be slow, so it is tried only where its opener stands.
type pattern struct {
	opener string
	rest   string              // a regular expression for what follows the opener
	judge  func(spot) Severity // gives "" where the match is meant
}

type compiledPattern struct {
	pattern
	rule   string
	regexp func() *regexp.Regexp
}

var patternsByFirstByte = sync.OnceValue(func() (index *[256][]compiledPattern) {
	index = new([256][]compiledPattern)
	add := func(rule string, patterns []pattern) {
		for _, p := range patterns {
			index[p.opener[0]] = append(index[p.opener[0]], compiledPattern{p, rule, lazy(`^(?:` + p.rest + `)`)})
		}
	}
	add(unrenderedTemplate, slices.Concat(templatePatterns(), translationPatterns()))
	add(placeholderValue, placeholderPatterns())
	add(brokenLink, hostlessPatterns())
	return index
})

// setting is what kind of text is scanned.
type setting struct {
	inLink bool // it is a URL
	german bool // "null" is a word of its language
}

// spot is a match and what stands around it.
type spot struct {
	setting
	text          string
	offset        int
	lead          string // the text before it, across lines
	before, after string // the rest of its line
}

func (s spot) isAlone() bool { return strings.TrimSpace(s.before+s.after) == "" }

func (s spot) isWord() bool {
	return !isWordPart(lastRune(s.before)) && !isWordPart(firstRune(s.after))
}

// isURLValue reports whether it is a whole path segment or parameter value.
func (s spot) isURLValue() bool {
	return (s.before == "" || strings.ContainsRune("/=#", lastRune(s.before))) && (s.after == "" || strings.ContainsRune("/?&#", firstRune(s.after)))
}

func (s spot) line() string { return oneLine(strings.ToValidUTF8(s.before+s.text+s.after, "")) }

// hit is a spot that a pattern took for a fault.
type hit struct {
	spot
	rule     string
	severity Severity
}

func scan(text string, in setting) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		index := patternsByFirstByte()
		for i, tries, hits := 0, 0, 0; i < len(text) && tries < maxTries && hits < maxHits; i++ {
			for j := range index[text[i]] {
				p := &index[text[i]][j]
				if !strings.HasPrefix(text[i:], p.opener) {
					continue
				}
				tries++
				if h := p.try(text, i, in); h.severity != "" {
					if !yield(h) {
						return
					}
					i, hits = i+len(h.text)-1, hits+1
					break
				}
			}
		}
	}
}

func (p *compiledPattern) try(text string, start int, in setting) hit {
	end := start + len(p.opener)
	rest := p.regexp().FindStringIndex(text[end:min(len(text), end+longestMatch)])
	if rest == nil {
		return hit{}
	}
	end += rest[1]
	s := spot{setting: in, text: text[start:end], offset: start, lead: text[max(0, start-reach):start]}
	s.before = s.lead[strings.LastIndexByte(s.lead, '\n')+1:]
	s.after, _, _ = strings.Cut(text[end:min(len(text), end+reach)], "\n")
	s.after = strings.TrimSuffix(s.after, "\r")
	return hit{s, p.rule, p.judge(s)}
}

func always(spot) Severity { return Error }

func errorIf(condition bool) Severity {
	if condition {
		return Error
	}
	return ""
}

func warningIf(condition bool) Severity {
	if condition {
		return Warning
	}
	return ""
}
