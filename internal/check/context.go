package check

import (
	"strings"
	"unicode"
)

const (
	greetings = `hi|hello|hey|dear|howdy|greetings|good (?:morning|afternoon|evening)|hallo|guten (?:tag|morgen|abend)|liebe[rs]?|` +
		`bonjour|salut|cher|chère|hola|estimad[oa]|querid[oa]|olá|oi|prezad[oa]|ciao|gentile|hoi|beste|hej|hei|cześć|witaj|ahoj|merhaba|` +
		`привет|здравствуйте|вітаємо|привіт|halo|xin chào|你好|您好|亲爱的|こんにちは|안녕하세요|مرحبا|שלום`
	// valueNames are the labels that "none" would make no sense after.
	valueNames = `code|otp|pin|token|password|passcode|link|url|username|(?m:^)name|(?:first|last|user) name|(?:order|invoice) (?:number|id)|` +
		`código|codice|kod|код|passwort|bestellnummer|验证码|コード|코드`
)

var (
	greetingAlone = lazy(`(?i)^\s*(?:` + greetings + `)$`)
	greetingEnd   = lazy(`(?i)(?:^|[^\pL])(?:` + greetings + `|welcome(?: back| to)?|thanks|thank you|willkommen|bienvenue|mr\.?|mrs\.?|ms\.?|herr|frau)[,，、]? *$`)
	labelEnd      = lazy(`(?i)(?:` + valueNames + `)(?:\s*[:：]| (?:is|lautet|ist|est|es|é|è):?)\s*$`)
	// Discounts and the like are codes that a mail may rightly say there is none of.
	optionalLabel = lazy(`(?i)(?:promo|promotion|promotional|discount|coupon|voucher|referral|gift|error|dress|access|meeting|tracking|gutschein|rabatt)[ -]?\pL+\s*[:：]\s*$`)
	unitStart     = lazy(`^(?: ?[%€$£]| (?:second|minute|hour|day|week|month|item|point|credit)s?\b| (?:USD|EUR|GBP)\b)`)
	assignmentEnd = lazy(`(?:=|":) ?$`)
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
	const (
		technical = "exception typeerror valueerror attributeerror bug crash variable function pointer json sql python javascript typescript"
		either    = "error errors fix fixes fixed return returns returned returning value values method property properties type types column field default"
	)
	line := s.before + " " + s.after
	if hasOneOf(line, technical) || assignmentEnd().MatchString(s.before) {
		return true
	}
	isLabelled := strings.HasSuffix(s.before, ": ") && s.nextWord() == ""
	isPersonal := hasOneOf(line, "you your hi hello dear")
	return !isLabelled && !isPersonal && (hasOneOf(line, either) || strings.ContainsRune(`"'“„‘«`, lastRune(s.before)))
}

// isProse reports whether the words on each side make it an adjective, as in "left undefined" or "null and void".
func (s spot) isProse() bool {
	return strings.ContainsRune("/-.", lastRune(s.before)) && !strings.ContainsRune("/-", firstRune(s.after)) ||
		strings.HasPrefix(s.after, "-") && !strings.HasPrefix(s.after, "-"+s.text) ||
		isOneOf(strings.ToLower(lastWord(s.lead)), "a an the not non are be been was were as or left leave remain remains stay stays still yet often sometimes deemed considered") ||
		strings.HasSuffix(lastWord(s.lead), "ly") && !hasOneOf(s.before, "your") ||
		isOneOf(s.nextWord(), "or behavior behaviour term terms period hypothesis result results check checks safety reference symbol index") ||
		s.nextWord() == "and" && hasOneOf(s.after, "void null undefined") ||
		lastWord(s.lead) == "is" && !hasOneOf(s.before, "your")
}
