package check

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/vocabulary"
)

//go:embed words.txt
var wordsFile string

// The lists of words.txt, which says what each is for.
var (
	greetings        = readWordList("greeting")
	beforeName       = readWordList("before name")
	valueLabels      = readWordList("value label")
	isWords          = readWordList("is")
	optionalCodes    = readWordList("optional code")
	units            = readWordList("unit")
	auxiliaryVerbs   = readWordList("auxiliary verb")
	technicalWords   = readWordList("technical")
	maybeTechnical   = readWordList("maybe technical")
	addressesReader  = readWordList("addresses reader")
	beforeAdjective  = readWordList("before adjective")
	afterAdjective   = readWordList("after adjective")
	beforeOption     = readWordList("before option")
	prepositions     = readWordList("preposition")
	nullIsZeroWords  = readWordList("null is zero")
	secretNames      = readWordList("secret name")
	routeParameters  = readWordList("route parameter")
	misspeltSchemes  = readWordList("misspelt scheme")
	testDomains      = readWordList("test domain")
	translationStart = readWordList("key start")
	translationEnd   = readWordList("key end")
)

type wordList []string

// readWordList panics on an unknown name, which any test of this package finds.
func readWordList(name string) wordList {
	var list wordList
	for lineName, value := range vocabulary.Lines(wordsFile) {
		if lineName == name {
			list = append(list, vocabulary.Split(value)...)
		}
	}
	if list == nil {
		panic("check: words.txt has no list named " + name)
	}
	return list
}

func (list wordList) has(word string) bool { return slices.Contains(list, word) }

// foundIn reports whether the text has a word of the list, in any case.
func (list wordList) foundIn(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, list.has)
}

// pattern returns a regular expression that matches any word of the list.
func (list wordList) pattern() string {
	quoted := make([]string, len(list))
	for i, word := range list {
		quoted[i] = regexp.QuoteMeta(word)
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}

func hasWord(text, word string) bool { return wordList{word}.foundIn(text) }
