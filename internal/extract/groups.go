package extract

import (
	"strings"
	"unicode"
)

const maxGroupLength = 5

// joinGroups extends a token over the groups that follow it, as in "482 913" or one digit to a cell.
// A run of numbers that is not grouped like a code, such as a phone or card number, comes back without a code.
func (p *page) joinGroups(first candidate) candidate {
	if !p.startsGroups(first) {
		return first
	}
	joined, groups, even := p.groupRun(first)
	size, rest := len(first.code), len(joined.code)-len(first.code)
	switch {
	case groups == 1, groups == 2 && size == 1 && even:
		return first
	case len(joined.code) > maxCodeLength:
		return candidate{span: joined.span}
	case p.isInLink(first.span) && size == 1:
		return candidate{span: joined.span} // A rating scale or a list of pages.
	case groups == 2 && (size == 4 && rest <= 2 || size <= 2 && rest > 4):
		return first // A code beside a count, as in "4821 10 dakika".
	case isDashedNumber(joined.code):
		if even && size*groups <= 10 || groups == 2 && size >= 3 && rest >= 3 && rest <= 4 {
			joined.uneven = !even
			return joined
		}
		return candidate{span: joined.span}
	case size == 1 || p.endsLine(joined.end) && shapeOf(joined.code) != word && !isKnownWord(first.code):
		return joined
	}
	return first
}

// startsGroups tells a first group from a one-letter word, and from the end of a word such as "verificación".
func (p *page) startsGroups(t candidate) bool {
	return isGroup(t.code) && !isCased(lastRune(p.text[:t.start])) && (!isLower(t.code[0]) || p.startsLine(t.start))
}

// groupRun joins the groups of first's size that follow it and, after a number, any other numbers on its line.
func (p *page) groupRun(first candidate) (joined candidate, groups int, even bool) {
	size, numeric := len(first.code), isNumber(first.code)
	var spacing string
	for joined, groups, even = first, 1, true; ; groups++ {
		next, between := p.nextGroup(joined.end, size)
		sameLine, dashed := !strings.ContainsAny(between, "\t\n"), strings.ContainsAny(between, "-–")
		if spacing == "" && !dashed {
			spacing = between
		}
		alike := len(next.code) == size && isGroup(next.code) && (!sameLine || !isLower(next.code[0])) &&
			(sameLine || size <= 3 && (dashed || between == spacing)) &&
			(size == 1 || numeric == isNumber(next.code) || p.startsLine(first.start))
		if !alike {
			if !numeric || !sameLine || size == maxGroupLength || !isDashedNumber(next.code) {
				break
			}
			even = false
		}
		if joined.end = next.end; len(joined.code) <= maxCodeLength {
			joined.code += strings.Repeat("-", when(dashed, 1)) + next.code
		}
		numeric = numeric && isDashedNumber(next.code)
	}
	return joined, groups, even
}

// nextGroup returns the token that follows the offset after white space and at most one dash.
// Single characters may also be boxed, as in "[4] [8]".
func (p *page) nextGroup(offset, size int) (next candidate, between string) {
	const widestGap = 12
	near := head(p.text[offset:], widestGap)
	rest := strings.TrimLeftFunc(near, func(r rune) bool { return unicode.IsSpace(r) || size == 1 && strings.ContainsRune("[]|│·•", r) })
	rest = strings.TrimLeftFunc(strings.TrimPrefix(strings.TrimPrefix(rest, "-"), "–"), unicode.IsSpace)
	if rest == "" || len(rest) == len(near) {
		return candidate{}, ""
	}
	if c, _ := codeByte(rest); !isAlnum(c) || isLower(c) && size > 1 {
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
		if s[i] == '-' || isLower(s[i]) && len(s) > 1 {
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

func isKnownWord(s string) bool { return readPhrase(s).senses != 0 }
