package extract

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/weburl"
)

// OneClickLinks returns the links whose words say that opening them confirms, declines or unsubscribes.
func (m *Mail) OneClickLinks() []string {
	var links []string
	for body := range m.eachBody {
		for _, link := range body.Links {
			e := readLink(body, link)
			e.readContext(body)
			if e.actsWhenOpened() {
				links = append(links, link.URL)
			}
		}
	}
	return links
}

// MayAct reports whether the URL carries a token, hides where it leads, or names an action such as confirming.
func MayAct(link string) bool {
	_, rest := weburl.Split(link)
	t := readTarget("https://" + rest) // A host called login or links says nothing of one page.
	if t.hasToken || t.isTracker || t.classes.has(confirmWord|acceptWord|refuseWord) {
		return true
	}
	// A login page is harmless unless the URL picks out one account or request.
	return t.classes.has(authWord) && strings.ContainsAny(weburl.WithoutTracking(rest), "?"+asciiDigits)
}

// AsksToAct reports whether a link's words are those of an action, such as "Verify" or "Accept the invitation".
func AsksToAct(label string) bool { return classesOf(label).has(accountAction | passwordWord) }

// IsTracker reports whether the URL is a click tracker's, which hides where it leads.
func IsTracker(link string) bool { return readTarget(link).isTracker }

// Unsubscribes reports whether the words of the URL, or of its label, say so.
func Unsubscribes(link, label string) bool {
	return readTarget(link).classes.has(unsubscribeWord) || classesOf(label).has(unsubscribeWord)
}
