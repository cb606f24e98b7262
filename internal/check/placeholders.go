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

const (
	greetings = `hi|hello|hey|dear|howdy|greetings|good (?:morning|afternoon|evening)|hallo|guten (?:tag|morgen|abend)|liebe[rs]?|` +
		`bonjour|salut|cher|chère|hola|estimad[oa]|querid[oa]|olá|oi|prezad[oa]|ciao|gentile|hoi|beste|hej|hei|cześć|witaj|ahoj|merhaba|` +
		`привет|здравствуйте|вітаємо|привіт|halo|xin chào|你好|您好|亲爱的|こんにちは|안녕하세요|مرحبا|שלום`
	// valueNames are the labels that "none" would make no sense after.
	valueNames = `code|otp|pin|token|password|passcode|link|url|username|(?:first|last|user) name|(?:order|invoice) (?:number|id)|` +
		`código|codice|kod|код|passwort|bestellnummer|验证码|コード|코드`
)

var (
	greetingAlone = lazy(`(?i)^\s*(?:` + greetings + `)$`)
	greetingEnd   = lazy(`(?i)(?:^|[^\pL])(?:` + greetings + `|welcome(?: back| to)?|thanks|thank you|willkommen|bienvenue|mr\.?|mrs\.?|ms\.?|herr|frau)[,，、]? *$`)
	labelEnd      = lazy(`(?i)(?:` + valueNames + `)(?:\s*[:：]| (?:is|lautet|ist|est|es|é|è):?)\s*$`)
	// Discounts and the like are codes that a mail may rightly say there is none of.
	optionalLabel = lazy(`(?i)(?:promo|promotion|promotional|discount|coupon|voucher|referral|gift|error|dress|access|meeting|tracking|gutschein|rabatt)[ -]?\pL+\s*[:：]\s*$`)
	unitStart     = lazy(`^(?: ?[%€$£]| (?:second|minute|hour|day|week|month|item|point|credit)s?\b| (?:USD|EUR|GBP)\b)`)
	actsOnYou     = lazy(`^ (?:has |just )?(?:\w+ed|sent|wants) (?:you|your|a|an|to|on)\b`)
)

// holdsValue reports whether the spot is where a mail puts a name or a code.
func (s spot) holdsValue() bool {
	return greetingEnd().MatchString(s.before) || labelEnd().MatchString(s.lead) && !optionalLabel().MatchString(s.lead)
}

func (s spot) holdsNumber() bool {
	return strings.ContainsRune("$€£¥₹#", lastRune(s.before)) || unitStart().MatchString(s.after)
}

func (s spot) nextWord() string {
	if !strings.HasPrefix(s.after, " ") {
		return ""
	}
	return strings.TrimRightFunc(firstWord(s.after), unicode.IsPunct)
}

// isMentioned reports whether the line speaks about the word, as a stack trace or a note for programmers does.
func (s spot) isMentioned() bool {
	const programming = "error errors exception typeerror valueerror attributeerror bug fix fixes fixed crash return returns returned " +
		"returning value values variable function method property properties pointer type types column field json sql python javascript typescript default"
	return hasOneOf(s.before+" "+s.after, programming) || strings.ContainsRune(`"'“„‘«`, lastRune(s.before)) ||
		strings.HasSuffix(strings.TrimSpace(s.before), "=") || strings.HasSuffix(s.before, `": `) || strings.HasSuffix(s.before, `":`)
}

// isProse reports whether the words on each side make it an adjective, as in "left undefined" or "null and void".
func (s spot) isProse() bool {
	return strings.ContainsRune("/-.", lastRune(s.before)) && !strings.ContainsRune("/-", firstRune(s.after)) ||
		strings.HasPrefix(s.after, "-") && !strings.HasPrefix(s.after, "-"+s.text) ||
		isOneOf(strings.ToLower(lastWord(s.lead)), "a an the not non are be been was were as or left leave remain remains stay stays still yet largely deemed considered") ||
		isOneOf(s.nextWord(), "or behavior behaviour term terms period hypothesis result results check checks safety reference symbol index") ||
		s.nextWord() == "and" && hasOneOf(s.after, "void null undefined") ||
		strings.EqualFold(lastWord(s.lead), "is")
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
	return errorIf(s.holdsValue() || !s.isMentioned() && (s.holdsNumber() || !s.isProse()))
}

func isNull(s spot) Severity {
	if !s.german || s.inLink {
		return isUndefined(s)
	}
	countsNoun := unicode.IsUpper(firstRune(s.nextWord())) // as in "null Gebühren"
	return errorIf(s.isWord() && !inURL(s) && !strings.HasPrefix(s.after, "-") && (s.holdsValue() && !countsNoun || s.isAlone() || s.nextWord() == "null"))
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
	return errorIf(s.holdsNumber() || actsOnYou().MatchString(s.after) ||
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
