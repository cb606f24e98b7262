package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
)

// shape is how much a token looks like a code, whatever is written around it.
type shape uint8

const (
	notCode       shape = iota
	sixDigits           // the commonest code
	someDigits          // four to eight, or nine in even groups
	yearLike            // four digits that may be a year
	phoneLike           // a long or unevenly grouped number
	randomMix           // letters and digits
	nameLike            // a word joined to a number, as in the names of products and discounts
	randomLetters       // hard to pronounce, or in even groups
	wordLike            // letters that may be a word
)

const (
	maxUsualDigits = 8
	maxDigits      = 12
	asciiDigits    = "0123456789"
)

func (s shape) isLettersOnly() bool { return s == randomLetters || s == wordLike }

func (s shape) isUsualNumber() bool { return s == sixDigits || s == someDigits }

type charCounts struct{ digits, upper, lower, hyphens int }

func countChars(code string) charCounts {
	var n charCounts
	for i := range len(code) {
		switch c := code[i]; {
		case chars.IsDigit(c):
			n.digits++
		case chars.IsUpper(c):
			n.upper++
		case chars.IsLower(c):
			n.lower++
		default:
			n.hyphens++
		}
	}
	return n
}

func shapeOf(code string) shape {
	n := countChars(code)
	isMasked := strings.HasPrefix(code, "XXX") || strings.HasPrefix(code, "xxx")
	switch {
	case isMasked || len(code)-n.hyphens < minCodeLength:
		return notCode
	case n.upper+n.lower == 0:
		return numberShape(code, n.digits)
	case n.digits > 0:
		return mixShape(code)
	}
	return lettersShape(code, n)
}

func lettersShape(code string, n charCounts) shape {
	isCapitalized := n.upper == 1 && chars.IsUpper(code[0])
	if isCapitalized {
		return notCode
	}
	if n.hyphens > 0 {
		isMixedCase := n.upper > 0 && n.lower > 0
		isCompoundWord := n.hyphens == 1 && n.lower > 0
		if isMixedCase || isCompoundWord {
			return notCode
		}
		if haveOneSize(strings.Split(code, "-")) {
			return randomLetters
		}
	}
	if n.upper > 2 && n.lower > 2 || !isPronounceable(code) {
		return randomLetters
	}
	return wordLike
}

func numberShape(code string, digits int) shape {
	if groups := strings.Split(code, "-"); len(groups) > 1 {
		isDate := len(groups) == 3 && slices.ContainsFunc(groups, isYear)
		isYearRange := isYear(groups[0]) && isYear(groups[1])
		switch {
		case isDate || isYearRange:
			return notCode
		case !haveOneSize(groups):
			return phoneLike
		case digits == 9:
			return someDigits
		}
	}
	switch {
	case digits > maxDigits:
		return notCode
	case digits > maxUsualDigits:
		return phoneLike
	case digits == 6:
		return sixDigits
	case isYear(code):
		return yearLike
	}
	return someDigits
}

func mixShape(code string) shape {
	count, noun, hasHyphen := strings.Cut(code, "-")
	if hasHyphen && isNumber(count) && len(count) <= 2 && !strings.ContainsAny(noun, asciiDigits) {
		return notCode // 6-digit, 2-Step
	}
	letters := strings.Trim(code, asciiDigits+"-")
	if strings.ContainsAny(letters, asciiDigits) {
		return randomMix
	}
	mayBeWord := len(letters) > 3 || len(letters) == 3 && chars.IsLower(letters[2])
	if mayBeWord && isPronounceable(letters) {
		return nameLike
	}
	return randomMix
}

func isYear(s string) bool { return len(s) == 4 && "1950" <= s && s <= "2049" }

func haveOneSize(groups []string) bool {
	return !slices.ContainsFunc(groups, func(g string) bool { return len(g) != len(groups[0]) })
}

// isPronounceable reports whether the ASCII letters have vowels where a word would.
func isPronounceable(letters string) bool {
	const maxConsonantRun, maxLettersPerVowel = 4, 6
	vowels := 0
	consonantRun := 0
	for _, letter := range letters {
		switch unicode.ToLower(letter) {
		case 'a', 'e', 'i', 'o', 'u', 'y', '-':
			vowels++
			consonantRun = 0
		case 'q', 'x', 'j', 'z': // rare in words
			consonantRun += 2
		default:
			consonantRun++
		}
		if consonantRun > maxConsonantRun {
			return false
		}
	}
	return vowels*maxLettersPerVowel >= len(letters)
}
