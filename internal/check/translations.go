package check

import (
	"strings"

	"golang.org/x/net/publicsuffix"
)

// translationPatterns finds what libraries print when they lack a text in the reader's language.
func translationPatterns() []pattern {
	const key = `:? ["']?[\w-]+(?:\.[\w-]+)+`
	return []pattern{
		{"translation missing", key, always}, // Rails, Shopify
		{"Translation missing", key + `|\. Options considered`, always},
		{"Missing translation", key, always},
		{"MISSING_", `TRANSLATION|MESSAGE`, always},
		{"[missing ", `["{][^\]\n]*(?:translation|value)\]`, always}, // i18n-js
		{"??", `\??\w+(?:\.[\w-]+)+\?\?\??`, always},                 // Thymeleaf, JSF
		{".", `[\w.-]*\w`, judgeTranslationKey},
	}
}

var dottedKey = lazyRegexp(`^[a-zA-Z][\w-]*(?:(?:::|:|\.)[a-zA-Z][\w-]*)+$`)

// judgeTranslationKey finds a line that is nothing but a key, which most libraries print when they lack its text.
func judgeTranslationKey(m match) Severity {
	key := strings.TrimSpace(m.before) + m.text
	isWholeLine := !strings.Contains(key, " ") && strings.Trim(m.after, " ,") == ""
	if m.isURL || !isWholeLine || !dottedKey().MatchString(key) {
		return noFault
	}
	first, _, _ := strings.Cut(key, ".")
	last := key[strings.LastIndexByte(key, '.')+1:]
	if _, isHost := publicsuffix.PublicSuffix(strings.ToLower(last)); isHost || testDomains.has(last) {
		return noFault
	}
	const maxExtensionLength = 4
	mayBeFileName := len(last) <= maxExtensionLength
	return errorIf(translationEnd.foundIn(last) || translationStart.foundIn(first) && !mayBeFileName)
}
