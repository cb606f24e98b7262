package extract

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
)

func (h CodeHint) fitsLength(code string) bool {
	if h.Length == 0 || utf8.RuneCountInString(code) == h.Length {
		return true
	}
	withoutSeparators := 0
	for _, r := range code {
		if chars.IsLetterOrDigit(r) {
			withoutSeparators++
		}
	}
	return withoutSeparators == h.Length
}

func matchesWhole(pattern *regexp.Regexp, s string) bool {
	longest := *pattern // Longest changes its receiver, which is the caller's.
	longest.Longest()
	return longest.FindString(s) == s
}

// searchPattern looks for the hint's pattern in the subject and the bodies' visible text.
func (m *Mail) searchPattern(hint CodeHint) string {
	if code := hint.search(m.subjectDocument()); code != "" {
		return code
	}
	for body := range m.eachBody {
		if code := hint.search(body); code != "" {
			return code
		}
	}
	return ""
}

func (h CodeHint) search(d *document) string {
	text := d.Visible()
	hasGroup := h.Pattern.NumSubexp() > 0
	for _, match := range h.Pattern.FindAllStringSubmatchIndex(text, maxScored) {
		s := span(match[0], match[1])
		if hasGroup && match[2] >= 0 {
			s = span(match[2], match[3])
		}
		// Without a group to say otherwise, a piece of a longer number or of a URL is not what was meant.
		isPiece := cutsWord(text, s.Start) || cutsWord(text, s.End) || d.IsPlainText && d.IsInLink(s.Start)
		if isPiece && !hasGroup {
			continue
		}
		if code := text[s.Start:s.End]; code != "" && h.fitsLength(code) {
			return code
		}
	}
	if strings.HasPrefix(h.Pattern.String(), "^") {
		return h.searchWords(text)
	}
	return ""
}

// searchWords tries each word, since an anchored pattern describes the code alone.
func (h CodeHint) searchWords(text string) string {
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimFunc(word, func(r rune) bool { return !chars.IsLetterOrDigit(r) })
		if word != "" && h.fitsLength(word) && matchesWhole(h.Pattern, word) {
			return word
		}
	}
	return ""
}

func cutsWord(text string, offset int) bool {
	return 0 < offset && offset < len(text) && chars.IsAlnum(text[offset-1]) && chars.IsAlnum(text[offset])
}
