package verdict

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/message"
)

type maskPatterns struct{ url, link, webHost, address, token, groups *regexp.Regexp }

var patterns = sync.OnceValue(func() maskPatterns {
	return maskPatterns{
		url: regexp.MustCompile(`(?i)[a-z][a-z0-9+.-]*://\S*`),
		// Also an app's link, and one without a scheme.
		link: regexp.MustCompile(`(?i)(?:[a-z][a-z0-9+.-]*:\S*[/?]|www\.|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}[/?]|` +
			`(?:localhost|\d+(?:\.\d+){3})(?::\d+)?[/?])\S*`),
		webHost: regexp.MustCompile(`(?i)^(?:https?://)?(?:[\pL\pN._-]+|\[[0-9a-f:]+\])(?::\d+)?([/?#]|$)`),
		address: regexp.MustCompile(`(?:"[^"@]*"|[^\s<>"(),;:@]+)@[^\s<>"(),;]+`),
		// A word with a digit in it, and any digits that follow it in groups.
		token:  regexp.MustCompile(`[A-Za-z_-]*\p{Nd}[\p{Nd}A-Za-z_-]*(?:[.·\p{Zs}\p{Pd}\p{Cf}]\p{Nd}+)*`),
		groups: regexp.MustCompile(`\b[A-Z]{2,4} \d{2,}\b|\b[A-Z0-9]{3,4}(?: [A-Z0-9]{3,4})+\b`),
	}
})

// MaskAddress keeps an address's first character and its domain.
func MaskAddress(address string) string {
	local, domain := message.SplitAddress(address)
	if local == "" || local == "*" {
		return address
	}
	_, first := utf8.DecodeRuneInString(local)
	if domain == "" {
		return local[:first] + hidden
	}
	return local[:first] + hidden + "@" + domain
}

// MaskAddresses masks every address in a text.
func MaskAddresses(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return patterns().address.ReplaceAllStringFunc(text, MaskAddress)
}

// hideLinkPath keeps a web link's scheme, host and port, and only the scheme of any other link.
func hideLinkPath(link string) string {
	found := patterns().webHost.FindStringSubmatch(link)
	if found == nil {
		if scheme, _, ok := strings.Cut(link, ":"); ok && len(scheme) <= 32 {
			return scheme + ":" + hidden
		}
		return hidden
	}
	if len(found[0]) == len(link) {
		return link
	}
	return strings.TrimSuffix(found[0], found[1]) + "/" + hidden
}

func hideLinkPaths(text string) string {
	if !strings.ContainsAny(text, "/?.") {
		return text
	}
	return patterns().link.ReplaceAllStringFunc(text, hideLinkPath)
}

// hideURLs is hideLinkPaths for text in which a file's path is no link, such as a test's name.
func hideURLs(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return patterns().url.ReplaceAllStringFunc(text, hideLinkPath)
}

// hidePossibleCodes hides every word of four or more characters that has a digit in it.
func hidePossibleCodes(text string) string {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return text
	}
	text = patterns().groups.ReplaceAllStringFunc(text, hideToken)
	return patterns().token.ReplaceAllStringFunc(text, hideToken)
}

func hideToken(token string) string {
	const shortestCode = 4
	if utf8.RuneCountInString(token) < shortestCode || !strings.ContainsFunc(token, unicode.IsDigit) {
		return token
	}
	return hidden
}
