package extract

import (
	"strings"
	"unicode"
)

const maxGroupLength = 5

// joinGroups extends a token over the groups that follow it, as in "482 913" or one digit to a cell.
// A run of numbers that is not grouped like a code, such as a phone or card number, comes back too short to be one.
func (p *page) joinGroups(first candidate) candidate {
	if !isGroup(first.code) {
		return first
	}
	size, numeric := len(first.code), isNumber(first.code)
	joined, groups, even := first, 1, true
	for groups <= maxCodeLength {
		next, between := p.nextGroup(joined.end)
		sameLine := !strings.ContainsAny(between, "\t\n")
		if numeric && sameLine && len(next.code) != size && isDashedNumber(next.code) && size < maxGroupLength {
			even = false
		} else if len(next.code) != size || !isGroup(next.code) || !sameLine && (size > 3 || size > 1 && !numeric) ||
			size > 1 && numeric && !isNumber(next.code) && !p.startsLine(first.start) {
			break
		}
		if strings.ContainsAny(between, "-–") {
			joined.code += "-"
		}
		joined.code, joined.end, groups = joined.code+next.code, next.end, groups+1
		numeric = numeric && isNumber(next.code)
	}
	rest := len(joined.code) - size
	switch {
	case groups == 1:
		return first
	case groups == 2 && (size == 4 && rest <= 2 || size <= 2 && rest > 4):
		return first // A code beside a count, as in "4821 10 dakika".
	case numeric && len(joined.code) <= 9 && (even || groups == 2 && size >= 3 && rest >= 3):
		return joined
	case numeric && size == 5 && groups == 2:
		return joined
	case numeric:
		return candidate{span: joined.span, code: "0"}
	case size == 1 || p.endsLine(joined.end) && shapeOf(joined.code) != word && shapeOf(first.code) != word && !isLabelWord(first.code):
		return joined
	}
	return first
}

// nextGroup returns the token that follows the offset after white space and at most one dash.
func (p *page) nextGroup(offset int) (next candidate, between string) {
	const widestGap = 12
	near := head(p.text[offset:], widestGap)
	rest := strings.TrimLeftFunc(near, unicode.IsSpace)
	rest = strings.TrimLeftFunc(strings.TrimPrefix(strings.TrimPrefix(rest, "-"), "–"), unicode.IsSpace)
	if rest == "" || len(rest) == len(near) {
		return candidate{}, ""
	}
	if c, _ := codeByte(rest); !isDigit(c) && !isUpper(c) {
		return candidate{}, ""
	}
	between = near[:len(near)-len(rest)]
	return p.tokenAt(offset + len(between)), between
}

func isGroup(s string) bool {
	if len(s) > maxGroupLength {
		return false
	}
	for i := range len(s) {
		if !isDigit(s[i]) && !isUpper(s[i]) {
			return false
		}
	}
	return true
}

func isNumber(s string) bool { return s != "" && leadingDigits(s) == len(s) }

func isDashedNumber(s string) bool {
	return s != "" && len(s) <= maxCodeLength && isNumber(withoutHyphens(s))
}

func withoutHyphens(s string) string { return strings.ReplaceAll(s, "-", "") }

func isLabelWord(s string) bool { return readPhrase(s).senses != 0 }
