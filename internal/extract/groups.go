package extract

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
)

const (
	maxGroupLength   = 5
	maxCellLength    = 3  // of a group that has a table cell or a line to itself
	maxGroupedDigits = 10 // More make a card or account number.
)

// groupRun is a token joined with the groups that follow it.
type groupRun struct {
	candidate
	groups int
	isEven bool // all groups have one size
}

// joinGroups extends a token over the groups that follow it, as in "482 913" or one digit to a cell.
// For a run of numbers that is not grouped like a code, such as a phone or card number, it returns no code.
func (s scanner) joinGroups(first candidate) candidate {
	if !s.startsGroups(first) {
		return first
	}
	run := s.readGroups(first)
	firstSize := len(first.code)
	restSize := len(run.code) - firstSize
	noCode := candidate{Span: run.Span}
	switch {
	case run.groups == 1, run.groups == 2 && firstSize == 1 && run.isEven:
		return first
	case len(run.code) > maxCodeLength:
		return noCode
	case firstSize == 1 && s.IsInLink(first.Start):
		return noCode // a rating scale or a list of pages
	case run.groups == 2 && isCodeBesideCount(firstSize, restSize):
		return first
	case isDashedNumber(run.code):
		isShort := run.isEven && firstSize*run.groups <= maxGroupedDigits
		isTwoHalves := run.groups == 2 && firstSize >= 3 && (restSize == 3 || restSize == 4)
		if !isShort && !isTwoHalves {
			return noCode
		}
		run.isUnevenlySpaced = !run.isEven
		return run.candidate
	case firstSize == 1:
		return run.candidate
	case s.endsLine(run.End) && shapeOf(run.code) != wordLike && !isKnownWord(first.code):
		return run.candidate
	}
	return first
}

// isCodeBesideCount tells two numbers such as those of "4821 10 minutes" by their sizes.
func isCodeBesideCount(firstSize, secondSize int) bool {
	const maxCountSize = 2
	return firstSize == minCodeLength && secondSize <= maxCountSize ||
		firstSize <= maxCountSize && secondSize > minCodeLength
}

// startsGroups tells a first group from a one-letter word, and from the end of a word such as "verificación".
func (s scanner) startsGroups(token candidate) bool {
	if !isGroup(token.code) || isCased(chars.Last(s.Text[:token.Start])) {
		return false
	}
	return !chars.IsLower(token.code[0]) || s.startsLine(token.Start) || s.isLineOfCharacters(token)
}

// readGroups joins the groups of first's size that follow it and, after a number, any other numbers on its line.
func (s scanner) readGroups(first candidate) groupRun {
	run := groupRun{candidate: first, groups: 1, isEven: true}
	size := len(first.code)
	isNumeric := isNumber(first.code)
	usualGap := ""
	for {
		next, gap := s.nextGroup(run.End, size)
		onSameLine := !strings.ContainsAny(gap, "\t\n")
		hasDash := strings.ContainsAny(gap, "-–")
		if usualGap == "" && !hasDash {
			usualGap = gap
		}

		isAlike := len(next.code) == size && isGroup(next.code) &&
			(size == 1 || isNumeric == isNumber(next.code) || s.startsLine(first.Start))
		if onSameLine {
			// A lower-case letter is a word, unless the whole line is single characters.
			isAlike = isAlike && (!chars.IsLower(next.code[0]) || s.isLineOfCharacters(first))
		} else {
			isAlike = isAlike && size <= maxCellLength && (hasDash || gap == usualGap)
		}
		if !isAlike {
			continuesNumber := isNumeric && onSameLine && size < maxGroupLength && isDashedNumber(next.code)
			if !continuesNumber {
				return run
			}
			run.isEven = false
		}
		run.add(next, hasDash)
		isNumeric = isNumeric && isDashedNumber(next.code)
	}
}

// isLineOfCharacters tells a line such as "7 k 3 m p d", or the rest of one after a colon.
func (s scanner) isLineOfCharacters(first candidate) bool {
	before := s.startOfLine(first.Start)
	if before != "" && !strings.HasSuffix(before, ":") {
		return false
	}
	characters := strings.Fields(s.restOfLine(first.Start))
	return len(characters) >= minCodeLength && all(characters, func(c string) bool { return len(c) == 1 })
}

func (run *groupRun) add(group candidate, afterDash bool) {
	run.groups++
	run.End = group.End
	if len(run.code) > maxCodeLength {
		return // It is too long already, and an endless run must stay cheap.
	}
	if afterDash {
		run.code += "-"
	}
	run.code += group.code
}

// nextGroup returns the token that follows the offset after white space and at most one dash.
// Single characters may also be boxed, as in "[4] [8]".
func (s scanner) nextGroup(offset, size int) (next candidate, gap string) {
	const maxGapBytes = 12
	near := chars.Head(s.Text[offset:], maxGapBytes)
	rest := strings.TrimLeftFunc(near, func(r rune) bool {
		return unicode.IsSpace(r) || size == 1 && strings.ContainsRune("[]|│·•", r)
	})
	rest = strings.TrimPrefix(rest, "-")
	rest = strings.TrimPrefix(rest, "–")
	rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	if rest == "" || len(rest) == len(near) {
		return candidate{}, ""
	}
	if key, _ := typedKey(rest); !chars.IsAlnum(key) || chars.IsLower(key) && size > 1 {
		return candidate{}, ""
	}
	gap = near[:len(near)-len(rest)]
	return s.tokenAt(offset + len(gap)), gap
}

func isGroup(s string) bool {
	if len(s) > maxGroupLength {
		return false
	}
	for i := range len(s) {
		if s[i] == '-' || chars.IsLower(s[i]) && len(s) > 1 {
			return false
		}
	}
	return true
}

func isNumber(s string) bool { return s != "" && chars.LeadingDigits(s) == len(s) }

func isDashedNumber(s string) bool {
	return len(s) <= maxCodeLength && isNumber(withoutHyphens(s))
}

func withoutHyphens(s string) string { return strings.ReplaceAll(s, "-", "") }
