package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
)

// look is how much a value looks like a secret. The less it does, the closer its label has to be.
type look uint8

const (
	notSecret  look = iota
	wordLook        // lower-case letters that may be a word
	spacedLook      // several such words
	numberLook      // digits
	nameLook        // words and numbers, as in Summer2027 or kim_99
	phraseLook      // three or more words joined by one symbol
	randomLook
)

// otherValue matches a URL, path, mail address, host or file name, date and time, or amount with its unit.
var otherValue = regexp.MustCompile(`^(?:[<(\[]?[a-zA-Z]{3,}://.*|(?:/[a-z][a-z0-9_.-]+){2,}/?` +
	`|[\w.+-]+@[a-zA-Z0-9.-]+\.[a-z]{2,}|(?:[a-z0-9-]{2,}\.)+[a-z]{2,3}(?:/.*|:\d+)?` +
	`|\d{4}-\d\d-\d\dT.*|\d{1,3}-?[a-z]{1,2}|\d{1,3}-[a-z]+|\d{1,3}(?:min|sec|hour|day)[a-z]*)$`)

func isOtherValue(value string) bool {
	mayMatch := chars.IsDigit(value[0]) || strings.ContainsAny(value, "/.")
	return mayMatch && otherValue.MatchString(value)
}

func lookOf(value string) look {
	value = chars.Head(value, maxSecretLength)
	if len(value) < minSecretLength || !strings.ContainsFunc(value, isASCIIAlnum) {
		return notSecret
	}
	if isNumber(value) {
		return lookOfNumber(value)
	}
	if mayBeWord(value) {
		return lookOfWord(value)
	}
	parts := pieces(value)
	switch {
	case strings.Trim(value, asciiDigits+"-.,:/+%$€£()") == "":
		return notSecret // a date, price, address or phone number
	case isCompoundWord(value, parts) && !isJoinedPhrase(value, parts):
		return notSecret
	case isOtherValue(value), isPlaceholder(value, parts):
		return notSecret
	case isJoinedPhrase(value, parts):
		return phraseLook
	case isWrittenAsWord(value), isCapitals(value), isFewWords(parts):
		return nameLook
	case all(parts, isWordOrNumber) && !strings.ContainsAny(value, `!#$%^&*?{}[]|\<>;~`):
		return nameLook
	}
	return randomLook
}

func lookOfNumber(digits string) look {
	if len(digits) > maxSecretLength/4 {
		return notSecret
	}
	return numberLook
}

func lookOfWord(word string) look {
	const minLength = 5
	if len(word) < minLength || !chars.IsLower(word[0]) && !isCapitals(word) || !isASCII(word) {
		return notSecret
	}
	return wordLook
}

// isJoinedPhrase tells a passphrase such as apple-river-stone or Apple.River.Stone7.
func isJoinedPhrase(value string, parts []string) bool {
	const minWords, minWordLength = 3, 3
	if len(parts) < minWords || !strings.HasPrefix(value, parts[0]) {
		return false
	}
	separator := value[len(parts[0]) : len(parts[0])+1]
	isLongWord := func(part string) bool {
		return len(part) >= minWordLength && isWrittenAsWord(strings.TrimRight(part, asciiDigits))
	}
	return value == strings.Join(parts, separator) && all(parts, isLongWord)
}

// isCompoundWord tells words such as "single-use", "don't" and "and/or".
func isCompoundWord(value string, parts []string) bool {
	hasOnlyWordSymbols := !strings.ContainsFunc(value, func(r rune) bool {
		return isSymbol(r) && !strings.ContainsRune(`-/'.,:()"`, r)
	})
	return hasOnlyWordSymbols && all(parts, mayBeWord)
}

// isFewWords tells a greeting or a product's name, such as "Hello!" or "PocketBase".
func isFewWords(parts []string) bool {
	const maxWords = 2
	words := splitCamelCase(parts)
	return len(words) <= maxWords && all(words, isWordOrNumber)
}

func isWordOrNumber(part string) bool {
	letters := strings.Trim(part, asciiDigits)
	return letters == "" || mayBeWord(letters)
}

// templateSyntax matches a variable of the common template languages, and a value that is masked or cut short.
var templateSyntax = regexp.MustCompile(`^(?:[$#%@]?\{+[.$]?(?:[a-zA-Z_.]+\d?|\d)\}+|%\(\w+\)[sd]|<%.*%>` +
	`|\*\|\w+\|\*|%+[A-Z_]+%+|##+[A-Z_]+##+|\[\[\w+\]\]|&[a-z]+;)$|\*{4}|\.\.\.|(?:xxxx|XXXX)(?:$|[xX-])`)

// mayBeTemplate spares most values the regular expression.
func mayBeTemplate(value string) bool {
	return strings.ContainsAny(value, "{%*#[&") || strings.Contains(value, "...") ||
		strings.Contains(value, "xxxx") || strings.Contains(value, "XXXX")
}

// isPlaceholder reports whether a value stands where a secret should be, as {{code}}, OTP_CODE and $password do.
func isPlaceholder(value string, parts []string) bool {
	const maxNameParts = 4
	if mayBeTemplate(value) && templateSyntax.MatchString(value) {
		return true
	}
	if len(parts) > maxNameParts || strings.ContainsAny(value, asciiDigits) || strings.Count(value, "-") >= 2 {
		return false
	}
	words := splitCamelCase(parts)
	namesValue := func(word string) bool { return len(word) > 2 && classesOf(word).has(secretName|noCodeWord) }
	if len(parts) == 1 && namesValue(parts[0]) && len(parts[0]) <= maxUsualDigits {
		return true
	}
	return all(words, mayBeWord) && slices.ContainsFunc(words, namesValue)
}

func splitCamelCase(names []string) []string {
	var words []string
	for _, name := range names {
		start := 0
		for i := 1; i < len(name); i++ {
			if chars.IsLower(name[i-1]) && chars.IsUpper(name[i]) {
				words = append(words, name[start:i])
				start = i
			}
		}
		words = append(words, name[start:])
	}
	return words
}

// wordEndings are those of the participles and adjectives that say what state a code is in.
var wordEndings = [...]string{
	"ed", "ing", "ble", "ial", "nal", "ive", "ion", "ent", "ly", "ory", "ary", // English
	"iert", "lich", "ig", "ado", "ada", "ido", "ida", "ato", "ata", "erd", // German, Spanish, Italian, Dutch
}

// isOrdinaryWord reports whether letters that can be pronounced are more likely a word than a code.
func isOrdinaryWord(letters string) bool {
	const maxCodeLetters = 8
	letters = strings.ToLower(letters)
	hasEnding := slices.ContainsFunc(wordEndings[:], func(end string) bool { return strings.HasSuffix(letters, end) })
	return hasEnding || len(letters) > maxCodeLetters || isKnownWord(letters)
}

func isASCIIAlnum(r rune) bool { return r <= unicode.MaxASCII && chars.IsAlnum(byte(r)) }

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}
