package extract

import "strings"

// target is what a URL says of itself.
type target struct {
	senses  sense // of the words in its host, path and parameters
	keyed   bool  // it carries a token
	home    bool
	app     bool
	contact bool // it writes or calls to someone
	tracker bool // it hides where it leads
}

func readTarget(link string) target {
	const longestRead = 2048
	var t target
	switch scheme(link) {
	case "mailto", "tel", "sms", "callto", "geo":
		return target{contact: true}
	case "http", "https":
	default:
		t.app = true
	}
	host, rest := splitURL(head(link, longestRead))
	path, query, _ := strings.Cut(rest, "?")
	top := strings.Trim(path, "/#")
	t.home = !t.app && (top == "" || len(top) == len("en"))
	words := append(make([]byte, 0, 128), host...)
	for segment := range strings.SplitSeq(path, "/") {
		if isToken(segment) {
			t.keyed = true
		} else {
			words = append(append(words, ' '), segment...)
		}
	}
	for parameter := range strings.SplitSeq(query, "&") {
		if isTracking(parameter) {
			continue
		}
		key, value, _ := strings.Cut(parameter, "=")
		t.home = false
		t.keyed = t.keyed || isToken(value) || isToken(key) || isTokenName(strings.ToLower(key))
		if key == "action" || key == "mode" || key == "type" {
			words = append(append(words, ' '), value...)
		}
	}
	for i, c := range words {
		if !isAlnum(c) {
			words[i] = ' '
		}
	}
	t.senses = readPhrase(string(words)).senses
	t.tracker = t.senses.has(trackerWord) && !t.senses.has(keyAction)
	t.home = t.home && !t.keyed
	t.keyed = t.keyed && !t.tracker
	return t
}

func isTokenName(key string) bool {
	return strings.HasSuffix(key, "token") || strings.HasSuffix(key, "code") || key == "key" || key == "ticket" || key == "signature"
}

// isToken tells a random string from a word or a slug of words.
func isToken(s string) bool {
	const shortest = 12
	if len(s) < shortest || strings.HasPrefix(s, "http") || strings.HasPrefix(s, "%2F") || strings.Contains(s, "%40") {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		changes += when(isAlnum(s[i]) && isAlnum(s[i-1]) && (isDigit(s[i]) != isDigit(s[i-1]) || isUpper(s[i]) && isLower(s[i-1])), 1)
	}
	return changes >= 3
}

// isPersonalAction reports whether the URL both names an action and carries the reader's token.
func (t target) isPersonalAction() bool { return t.keyed && t.senses.has(keyAction|passwordWord) }

func (t target) score() int {
	return when(!t.home && !t.tracker, 1) + when(t.keyed, 2) + when(t.senses.has(keyAction|passwordWord), 1) +
		when(t.isPersonalAction(), 3) + when(t.app, 1)
}
