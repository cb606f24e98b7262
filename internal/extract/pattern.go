package extract

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

func (h CodeHint) fitsLength(code string) bool {
	if h.Length == 0 || utf8.RuneCountInString(code) == h.Length {
		return true
	}
	length := 0
	for _, r := range code {
		length += when(isWordRune(r), 1)
	}
	return length == h.Length
}

func matchesWhole(pattern *regexp.Regexp, s string) bool {
	longest := *pattern // Longest changes its receiver, which is the caller's.
	longest.Longest()
	return longest.FindString(s) == s
}

// search looks for the hint's pattern in the subject and the bodies' visible text.
func (m *Mail) search(h CodeHint) string {
	if code := m.fromSubject().search(h); code != "" {
		return code
	}
	for _, body := range m.bodies {
		if code := body.search(h); code != "" {
			return code
		}
	}
	return ""
}

func (p *page) search(h CodeHint) string {
	text := cellsToSpaces(p.text)
	grouped := h.Pattern.NumSubexp() > 0
	for _, match := range h.Pattern.FindAllStringSubmatchIndex(text, maxJudged) {
		s := span{match[0], match[1]}
		if grouped && match[2] >= 0 {
			s = span{match[2], match[3]}
		}
		// Without a group to say otherwise, a piece of a longer number or of a URL is not what was meant.
		stray := !grouped && (cutsWord(text, s.start) || cutsWord(text, s.end) || p.wrapped && p.isInLink(s))
		if code := text[s.start:s.end]; code != "" && !stray && h.fitsLength(code) {
			return code
		}
	}
	if !strings.HasPrefix(h.Pattern.String(), "^") {
		return ""
	}
	// An anchored pattern describes the code alone, so each word is tried.
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimFunc(word, func(r rune) bool { return !isWordRune(r) })
		if word != "" && h.fitsLength(word) && matchesWhole(h.Pattern, word) {
			return word
		}
	}
	return ""
}

func cutsWord(text string, offset int) bool {
	return 0 < offset && offset < len(text) && isAlnum(text[offset-1]) && isAlnum(text[offset])
}
