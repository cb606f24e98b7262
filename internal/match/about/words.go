package about

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/vocabulary"
)

// removedMark replaces words taken out of normalized text, so that their neighbours do not form a phrase.
const removedMark = "|"

var normalizer = vocabulary.Normalizer{IsUnspaced: isUnspaced}

func normalize(text string) string { return normalizer.Normalize(text) }

// isUnspaced reports whether r is of a script that writes words without spaces or joins particles to them: in effect,
// all from Hebrew on. A word in such a script is found anywhere within another.
func isUnspaced(r rune) bool {
	const firstHebrew = 0x590
	return r >= firstHebrew
}

func startsUnspaced(s string) bool { return isUnspaced(chars.First(s)) }

// hasWord reports whether normalized text has word in any of its forms.
func hasWord(text, word string) bool {
	if startsUnspaced(word) {
		return strings.Contains(text, word)
	}
	root := stem(word)
	wordStart := " " + root
	for {
		i := strings.Index(text, wordStart)
		if i < 0 {
			return false
		}
		text = text[i+1:]
		form, _, _ := strings.Cut(text, " ")
		if stem(form) == root {
			return true
		}
	}
}

// The shortest root that each kind of ending leaves. A short root takes only an inflection: "station" is no form of
// "stat", nor "portal" of "port".
const (
	minInflectedRoot = 3
	minDerivedRoot   = 5
)

// endings are tried in this order.
var endings = []struct {
	text    string
	minRoot int
}{
	{"ations", minDerivedRoot},
	{"ation", minDerivedRoot},
	{"ments", minDerivedRoot},
	{"ment", minDerivedRoot},
	{"ings", minInflectedRoot},
	{"ions", minDerivedRoot},
	{"ing", minInflectedRoot},
	{"ion", minDerivedRoot},
	{"ies", minInflectedRoot},
	{"ied", minInflectedRoot},
	{"als", minDerivedRoot},
	{"al", minDerivedRoot},
	{"ed", minInflectedRoot},
	{"es", minInflectedRoot},
	{"ly", minDerivedRoot},
	{"s", minInflectedRoot},
}

// stem removes an English ending. It only ever shortens a word, so every form of a word contains its stem.
func stem(word string) string {
	isEnglish := !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
	if !isEnglish || word == "news" {
		return word
	}
	for _, ending := range endings {
		root, found := strings.CutSuffix(word, ending.text)
		if found && len(root) >= ending.minRoot {
			word = root
			break
		}
	}
	// An ending may drop a last e, change a y or double a consonant.
	n := len(word)
	if n > minInflectedRoot && (word[n-1] == 'e' || word[n-1] == 'y' || word[n-1] == word[n-2]) {
		return word[:n-1]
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
