package extract

import (
	"slices"
	"strings"
)

// shape is how much a token looks like a code, whatever is written around it.
type shape uint8

const (
	notCode       shape = iota
	sixDigits           // the commonest code
	digits              // four to eight
	year                // four digits that may be one
	oddNumber           // long or unevenly hyphenated, like a phone number
	randomMix           // letters and digits
	name                // a word and a number: SPRING20, Auth0
	randomLetters       // hard to pronounce, or in even groups
	word                // letters that may be a word
)

func (s shape) isLettersOnly() bool { return s == randomLetters || s == word }

func (s shape) isUsualNumber() bool { return s == sixDigits || s == digits }

func shapeOf(code string) shape {
	var numerals, upper, lower, hyphens int
	for i := range len(code) {
		switch c := code[i]; {
		case isDigit(c):
			numerals++
		case isUpper(c):
			upper++
		case isLower(c):
			lower++
		default:
			hyphens++
		}
	}
	switch {
	case len(code)-hyphens < minCodeLength || strings.HasPrefix(code, "XXX") || strings.HasPrefix(code, "xxx"):
		return notCode
	case upper+lower == 0:
		return numberShape(code, numerals)
	case numerals > 0:
		return mixShape(code)
	case upper == 1 && isUpper(code[0]):
		return notCode
	case hyphens > 0 && (upper == 0 || lower == 0):
		if groups := strings.Split(code, "-"); evenGroups(groups) && (hyphens > 1 || lower == 0) {
			return randomLetters
		} else if hyphens == 1 && lower > 0 {
			return notCode
		}
	case hyphens > 0:
		return notCode
	}
	if upper > 2 && lower > 2 || !isPronounceable(code) {
		return randomLetters
	}
	return word
}

func numberShape(code string, numerals int) shape {
	if groups := strings.Split(code, "-"); len(groups) > 1 {
		switch {
		case slices.ContainsFunc(groups, isYear) && (len(groups) == 3 || isYear(groups[0]) && isYear(groups[1])):
			return notCode
		case !evenGroups(groups):
			return oddNumber
		case numerals == 9:
			return digits
		}
	}
	switch {
	case numerals > 12:
		return notCode
	case numerals > 8:
		return oddNumber
	case numerals == 6:
		return sixDigits
	case isYear(code):
		return year
	}
	return digits
}

func mixShape(code string) shape {
	count, noun, hyphenated := strings.Cut(code, "-")
	if hyphenated && isNumber(count) && len(count) <= 2 && !strings.ContainsAny(noun, "0123456789") {
		return notCode // 6-digit, 2-Step
	}
	letters := strings.Trim(code, "0123456789-")
	if strings.ContainsAny(letters, "0123456789") {
		return randomMix
	}
	if len(letters) >= 4 && isPronounceable(letters) || len(letters) == 3 && isLower(letters[2]) && isPronounceable(letters) {
		return name
	}
	return randomMix
}

func isYear(s string) bool { return len(s) == 4 && "1950" <= s && s <= "2049" }

func evenGroups(groups []string) bool {
	return !slices.ContainsFunc(groups, func(g string) bool { return len(g) != len(groups[0]) })
}

// isPronounceable reports whether the letters have vowels where a word would.
func isPronounceable(letters string) bool {
	vowels, run := 0, 0
	for i := range len(letters) {
		switch letters[i] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u', 'y', '-':
			vowels, run = vowels+1, 0
		case 'q', 'x', 'j', 'z':
			run += 2
		default:
			run++
		}
		if run > 4 {
			return false
		}
	}
	return vowels*6 > len(letters)
}
