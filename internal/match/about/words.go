package about

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/fold"
)

// gap stands where words were taken out of normalized text, so that their neighbours do not form a phrase.
const gap = "|"

// normalize folds text into words with one space before and after each, so that a substring search finds whole words.
func normalize(text string) string {
	folded := fold.Loose(text)
	out := append(make([]byte, 0, len(folded)+2), ' ')
	wasJoined := false
	for _, r := range folded {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
		if (!inWord || isJoined(r) != wasJoined) && out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
		if inWord {
			out, wasJoined = utf8.AppendRune(out, r), isJoined(r)
		}
	}
	if out[len(out)-1] != ' ' {
		out = append(out, ' ')
	}
	return string(out)
}

// isJoined reports whether r is of a script that writes words without spaces or joins particles to them: in effect,
// all from Hebrew on. A word in such a script is found anywhere within another.
func isJoined(r rune) bool { return r >= 0x590 }

func startsJoined(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isJoined(r)
}

// hasWord reports whether normalized text has word in any of its forms.
func hasWord(text, word string) bool {
	if startsJoined(word) {
		return strings.Contains(text, word)
	}
	root := stem(word)
	for start := " " + root; ; {
		i := strings.Index(text, start)
		if i < 0 {
			return false
		}
		text = text[i+1:]
		if form, _, _ := strings.Cut(text, " "); stem(form) == root {
			return true
		}
	}
}

var endings = []string{"ations", "ation", "ments", "ment", "ings", "ions", "ing", "ion", "ies", "ied", "als", "al", "ed", "es", "ly", "s"}

// stem removes an English ending. It only ever shortens a word, so every form of a word contains its stem.
func stem(word string) string {
	const shortest = 3
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	for _, ending := range endings {
		root, ok := strings.CutSuffix(word, ending)
		// A short root takes only an inflection: "station" is no form of "stat", nor "portal" of "port".
		inflection := ending == "s" || slices.Contains([]string{"es", "ed", "ies", "ied", "ing", "ings"}, ending)
		if ok && (len(root) > shortest+1 || len(root) >= shortest && inflection) && word != "news" {
			word = root
			break
		}
	}
	if n := len(word); n > shortest && (word[n-1] == 'e' || word[n-1] == 'y' || word[n-1] == word[n-2]) {
		word = word[:n-1]
	}
	return word
}

// longest returns the longest of words, and the last of several.
func longest(words []string) string {
	best := ""
	for _, word := range words {
		if len(word) >= len(best) {
			best = word
		}
	}
	return best
}
