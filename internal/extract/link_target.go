package extract

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// target is what a URL itself shows of where it leads.
type target struct {
	classes    wordClass // of the words in its host, path and parameters
	hasToken   bool
	isHomePage bool
	opensApp   bool
	isContact  bool // it writes to or calls someone
	isTracker  bool // it hides where it leads
}

func readTarget(link string) target {
	const maxURLBytes = 2048
	switch weburl.Scheme(link) {
	case "mailto", "tel", "sms", "callto", "geo":
		return target{isContact: true}
	}
	host, rest := weburl.Split(chars.Head(link, maxURLBytes))
	path, query, _ := strings.Cut(rest, "?")
	parts := urlParts{words: make([]byte, 0, 128)}
	parts.addWords(host)
	parts.addPath(path)
	parts.addQuery(query)

	t := target{classes: readPhrase(string(parts.words)).classes, opensApp: !weburl.IsWeb(link)}
	t.isTracker = t.classes.has(trackerWord) && !t.classes.has(accountAction)
	t.hasToken = parts.hasToken && !t.isTracker
	t.isHomePage = !t.opensApp && isRootPath(path) && !parts.hasParameters
	return t
}

// isRootPath allows a language, as in "/en/", and an index file.
func isRootPath(path string) bool {
	path = strings.Trim(path, "/#")
	if path == "index.php" || path == "index.html" {
		return true
	}
	return path == "" || len(path) == len("en")
}

func (t target) namesAction() bool { return t.classes.has(accountAction | passwordWord) }

// isPersonalAction reports whether the URL both names an action and carries the reader's token.
func (t target) isPersonalAction() bool { return t.hasToken && t.namesAction() }

// urlParts sorts the parts of a URL into words and tokens.
type urlParts struct {
	words         []byte // between spaces
	hasToken      bool
	hasParameters bool // other than those for tracking
}

func (u *urlParts) addWords(text string) {
	for _, c := range []byte(text) {
		if !chars.IsAlnum(c) {
			c = ' '
		}
		u.words = append(u.words, c)
	}
	u.words = append(u.words, ' ')
}

func (u *urlParts) addPath(path string) {
	for segment := range strings.SplitSeq(path, "/") {
		if isToken(segment) {
			u.hasToken = true
		} else {
			u.addWords(segment)
		}
	}
}

func (u *urlParts) addQuery(query string) {
	for parameter := range strings.SplitSeq(query, "&") {
		if weburl.IsTrackingParameter(parameter) {
			continue
		}
		u.hasParameters = true
		key, value, _ := strings.Cut(parameter, "=")
		if isToken(value) || isToken(key) || isTokenName(key) {
			u.hasToken = true
		}
		if key == "action" || key == "mode" || key == "type" {
			u.addWords(value)
		}
	}
}

func isTokenName(key string) bool {
	key = strings.ToLower(key)
	return strings.HasSuffix(key, "token") || strings.HasSuffix(key, "code") ||
		key == "key" || key == "ticket" || key == "signature"
}

// isToken tells a random string from a word or a slug of words, by how often the kind of character changes.
func isToken(s string) bool {
	const minLength, minChanges = 12, 3
	if len(s) < minLength {
		return false
	}
	isURLOrAddress := strings.HasPrefix(s, "http") || strings.HasPrefix(s, "%2F") || strings.Contains(s, "%40")
	if isURLOrAddress {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		previous, c := s[i-1], s[i]
		if !chars.IsAlnum(previous) || !chars.IsAlnum(c) {
			continue
		}
		if chars.IsDigit(previous) != chars.IsDigit(c) || chars.IsLower(previous) && chars.IsUpper(c) {
			changes++
		}
	}
	return changes >= minChanges
}
