package check

import (
	"strings"
	"unicode"
)

func placeholderPatterns() []pattern {
	return []pattern{
		// JavaScript
		{"[object ", `[A-Z]\w+\]`, always},
		{"undefined", `(?:undefined)*`, isUndefined},
		{"NaN", `(?:NaN)*`, isUndefined},
		{"Invalid ", `(?:Date(?:Time)?|date)`, isInvalidDate},
		// Go
		{"<no value>", ``, always},
		{"<nil>", ``, always},
		{"%!", `\w?\([^)\n]*\)`, always},
		{"ZgotmplZ", ``, always},
		{"0001-01-01", ``, isOwnWord},
		// Python, Ruby
		{"None", ``, isNone},
		{"nil", ``, isNil},
		{"<", `(?:[\w.]+ object|function [\w.<>]+|coroutine object \w+) at 0x\w+>|bound method \w+\.\w+|QuerySet \[`, always},
		{"#<", `[A-Z][\w:]+(?::0x| id: )[^>\n]*>?`, always},
		// Java, C#, Swift, PHP, SQL
		{"null", `(?:null)*`, isNull},
		{"NULL", ``, isNull},
		{"Optional", `\[[^\]\n]+\]|\.empty|\("[^"\n]*"\)`, isOwnWord},
		{"[Ljava.", `[\w.]+;@\w+`, always},
		{"@", `[0-9a-f]{6,8}\b`, isJavaObject},
		{"System.", "(?:Collections\\.Generic|Threading\\.Tasks|Linq)\\.[\\w+]+`\\d|(?:Object|String|Byte)\\[\\]", always},
		{"Array", ``, isNil},
		// Nothing at all
		{" ,", ``, func(s spot) Severity { return warningIf(greetingAlone().MatchString(s.before)) }},
	}
}

func isOwnWord(s spot) Severity { return errorIf(!isWordPart(lastRune(s.before))) }

// inLink judges a word that is a whole host, path segment or parameter value.
func inLink(s spot) Severity {
	isHost := strings.HasSuffix(s.before, "//") && strings.HasPrefix(s.after, ":")
	isFile := strings.HasSuffix(s.before, "/") && s.text == "undefined" && strings.Count(s.after, ".") == 1 && s.after[0] == '.'
	if !s.isURLValue() && !isHost && !isFile {
		return ""
	}
	if strings.HasSuffix(s.before, "=") && s.text != "undefined" && s.text != "NaN" && !secretParameter().MatchString(s.before) {
		return warningIf(s.text != "None") // filter=None may be meant
	}
	return Error
}

func isUndefined(s spot) Severity {
	switch {
	case s.inLink:
		return inLink(s)
	case !s.isWord() || inURL(s):
		return ""
	}
	return errorIf(s.holdsValue() || s.holdsNumber() || !s.isMentioned() && !s.isProse())
}

// isNull allows for German, where it means zero. A short mail shows that only by a noun, as in "null Gebühren".
func isNull(s spot) Severity {
	countsNoun := unicode.IsUpper(firstRune(s.nextWord())) && !greetingEnd().MatchString(s.before)
	switch {
	case s.inLink || !s.german && !countsNoun:
		return isUndefined(s)
	case countsNoun || !s.isWord() || inURL(s) || strings.HasPrefix(s.after, "-"):
		return ""
	}
	return errorIf(s.holdsValue() || s.isAlone() || s.nextWord() == "null" || s.namesSubject())
}

// namesSubject reports whether it stands between a noun and its verb, as in "Invoice None is ready".
func (s spot) namesSubject() bool {
	noun := lastWord(s.before)
	return unicode.IsUpper(firstRune(noun)) && unicode.IsLetter(lastRune(noun)) && isOneOf(s.nextWord(), "is has was will ist hat wurde wird")
}

// isNil judges a word that is ordinary English wherever a value does not clearly belong.
func isNil(s spot) Severity {
	if s.inLink {
		return errorIf(inLink(s) == Error && s.text == "nil")
	}
	return errorIf(s.isWord() && (s.holdsValue() && s.nextWord() == "" || strings.ContainsRune("$€£#", lastRune(s.before))))
}

func isNone(s spot) Severity {
	switch {
	case s.inLink:
		return inLink(s)
	case !s.isWord() || inURL(s) || s.nextWord() == "of":
		return ""
	case s.holdsValue() || s.nextWord() == "None" && strings.HasSuffix(s.after, ",") || s.before == "" && strings.HasPrefix(s.after, "/"):
		return Error
	case s.isMentioned():
		return ""
	}
	// A capital in mid-sentence gives it away. A table's "Discount None" has no words after it.
	previous := lastWord(s.before)
	inSentence := unicode.IsLower(firstRune(previous)) && unicode.IsLower(lastRune(previous)) &&
		!isOneOf(previous, "to from or and as select choose pick selected chose")
	return errorIf(s.holdsNumber() || s.namesSubject() || actsOnYou().MatchString(s.after) ||
		inSentence && (unicode.IsLower(firstRune(s.nextWord())) || isOneOf(previous, "on at by for of until in")))
}

func isInvalidDate(s spot) Severity {
	startsSentence := strings.TrimSpace(s.before) == "" || strings.ContainsRune(".!?-*•", lastRune(strings.TrimSpace(s.before)))
	return errorIf(s.isWord() && !s.isMentioned() && (s.isAlone() || !startsSentence) && !isOneOf(s.nextWord(), "format range of Format Range"))
}

var javaClassEnd = lazy(`\b[a-z]+(?:\.[a-z]\w*)+\.[A-Z][\w$]+$`)

func isJavaObject(s spot) Severity {
	return errorIf(javaClassEnd().MatchString(s.before) && !isWordPart(firstRune(strings.TrimPrefix(s.after, "."))))
}
