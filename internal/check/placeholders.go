package check

import (
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
)

// placeholderPatterns finds what programs print for a missing value, or for an object that is not text.
func placeholderPatterns() []pattern {
	return []pattern{
		// JavaScript
		{"[object ", `[A-Z]\w+\]`, always},
		{"undefined", `(?:undefined)*`, judgeUndefined},
		{"NaN", `(?:NaN)*`, judgeUndefined},
		{"Invalid ", `(?:Date(?:Time)?|date)`, judgeInvalidDate},
		// Go
		{"<no value>", ``, always},
		{"<nil>", ``, always},
		{"%!", `\w?\([^)\n]*\)`, always},
		{"ZgotmplZ", ``, always},
		{"0001-01-01", ``, ifStartsWord},
		// Python, Ruby
		{"None", ``, judgeNone},
		{"nil", ``, judgeOrdinaryWord},
		{"<", `(?:[\w.]+ object|function [\w.<>]+|coroutine object \w+) at 0x\w+>`, always},
		{"<", `bound method \w+\.\w+|QuerySet \[`, always},
		{"#<", `[A-Z][\w:]+(?::0x| id: )[^>\n]*>?`, always},
		// Java, C#, Swift, PHP, SQL
		{"null", `(?:null)*`, judgeNull},
		{"NULL", ``, judgeNull},
		{"Optional", `\[[^\]\n]+\]|\.empty|\("[^"\n]*"\)`, ifStartsWord},
		{"[Ljava.", `[\w.]+;@\w+`, always},
		{"@", `[0-9a-f]{6,8}\b`, judgeJavaObject},
		{"System.", "(?:Collections\\.Generic|Threading\\.Tasks|Linq)\\.[\\w+]+`\\d", always},
		{"System.", `(?:Object|String|Byte)\[\]`, always},
		{"Array", ``, judgeOrdinaryWord},
		// An empty name
		{emptyName, ``, judgeEmptyName},
	}
}

// emptyName is what is left of a greeting's name, as in "Hello ,".
const emptyName = " ,"

func judgeEmptyName(m match) Severity { return warningIf(onlyGreeting().MatchString(m.before)) }

func ifStartsWord(m match) Severity { return errorIf(m.startsWord()) }

// judgeInURL judges a word that is a whole host, path segment or parameter value.
func judgeInURL(m match) Severity {
	isHost := strings.HasSuffix(m.before, "//") && m.precedes(":")
	isFileName := m.text == "undefined" && m.follows("/") && m.precedes(".") && strings.Count(m.after, ".") == 1
	if !m.isURLValue() && !isHost && !isFileName {
		return noFault
	}
	isNeverMeant := m.text == "undefined" || m.text == "NaN"
	if m.follows("=") && !isNeverMeant && !endsInSecretParameter().MatchString(m.before) {
		return warningIf(m.text != "None") // filter=None may be meant
	}
	return Error
}

func judgeUndefined(m match) Severity {
	switch {
	case m.isURL:
		return judgeInURL(m)
	case !m.isWord() || m.isInWrittenURL():
		return noFault
	case m.standsForValue() || m.standsForNumber():
		return Error
	}
	return errorIf(!m.isDiscussed() && !m.isAdjective())
}

// judgeNull allows for German, where it means zero. A short mail shows that only by a noun, as in "null Gebühren".
func judgeNull(m match) Severity {
	countsNoun := unicode.IsUpper(chars.First(m.nextWord())) && !endsInGreeting().MatchString(m.before)
	switch {
	case m.isURL || !m.nullIsZero && !countsNoun:
		return judgeUndefined(m)
	case countsNoun || !m.isWord() || m.isInWrittenURL() || m.precedes("-"):
		return noFault
	}
	return errorIf(m.standsForValue() || m.isAlone() || m.nextWord() == "null" || m.standsForName())
}

// judgeOrdinaryWord judges a word that is ordinary English wherever a value does not clearly belong.
func judgeOrdinaryWord(m match) Severity {
	switch {
	case m.isURL:
		return errorIf(m.text == "nil" && judgeInURL(m) == Error)
	case !m.isWord():
		return noFault
	}
	return errorIf(m.standsForValue() && m.nextWord() == "" || m.follows("$€£#"))
}

func judgeNone(m match) Severity {
	if m.isURL {
		return judgeInURL(m)
	}
	if !m.isWord() || m.isInWrittenURL() || m.nextWord() == "of" {
		return noFault
	}
	isFullName := m.nextWord() == "None" && strings.HasSuffix(m.after, ",")
	isBaseURL := m.before == "" && m.precedes("/")
	if m.standsForValue() || isFullName || isBaseURL {
		return Error
	}
	if m.isDiscussed() {
		return noFault
	}
	return errorIf(m.standsForNumber() || m.standsForName() || startsWithAction().MatchString(m.after) ||
		m.isInMidSentence())
}

// isInMidSentence reports whether the match is where prose has no capital. A table's "Discount None" is not.
func (m match) isInMidSentence() bool {
	previous := lastWord(m.before)
	isLowerCase := unicode.IsLower(chars.First(previous)) && unicode.IsLower(chars.Last(previous))
	if !isLowerCase || beforeOption.has(previous) {
		return false
	}
	return unicode.IsLower(chars.First(m.nextWord())) || prepositions.has(previous)
}

// judgeInvalidDate allows an error message such as "Invalid date format".
func judgeInvalidDate(m match) Severity {
	if !m.isWord() || m.isDiscussed() {
		return noFault
	}
	switch m.nextWord() {
	case "format", "Format", "range", "Range", "of":
		return noFault
	}
	before := strings.TrimSpace(m.before)
	startsSentence := before == "" || chars.EndsWithAny(before, ".!?-*•")
	return errorIf(m.isAlone() || !startsSentence)
}

var endsInJavaClass = lazyRegexp(`\b[a-z]+(?:\.[a-z]\w*)+\.[A-Z][\w$]+$`)

func judgeJavaObject(m match) Severity {
	continuesAsAddress := isWordPart(chars.First(strings.TrimPrefix(m.after, ".")))
	return errorIf(!continuesAsAddress && endsInJavaClass().MatchString(m.before))
}
