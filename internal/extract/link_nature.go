package extract

import (
	"slices"
	"strings"
)

// Bodies returns the mail as a reader of only its text, and of only its HTML, sees it.
func (m *Mail) Bodies() (text, html *Mail) {
	return &Mail{subject: m.subject, text: m.text, subjectPage: m.fromSubject(), textPage: m.fromText()},
		&Mail{subject: m.subject, html: m.html, subjectPage: m.fromSubject(), htmlPage: m.fromHTML()}
}

// OneClickLinks returns the links whose words say that opening them confirms, declines or unsubscribes.
func (m *Mail) OneClickLinks() (links []string) {
	for _, p := range m.bodies {
		for _, a := range p.anchors {
			e := p.evidence(a)
			p.readContext(&e)
			if e.words.has(keyAction|leaveWord) || e.around().has(leaveWord) && !e.words.has(asideWord) || e.isRefusal() || e.isForStrangers() && !e.isAside() {
				links = append(links, a.url)
			}
		}
	}
	return links
}

// MayAct reports whether the URL carries a token, hides where it leads, or names an action such as confirming.
func MayAct(link string) bool {
	_, rest := splitURL(link)
	t := readTarget("https://" + rest) // a host called login or links says nothing of one page
	return t.keyed || t.tracker || t.senses.has(confirmWord|acceptWord|refuseWord) || t.senses.has(authWord) && strings.ContainsAny(WithoutTracking(rest), "?0123456789")
}

// AsksToAct reports whether a link's words are those of an action, such as "Verify" or "Accept the invitation".
func AsksToAct(label string) bool {
	return readPhrase(head(label, sentenceReach)).senses.has(keyAction | passwordWord)
}

// IsTracker reports whether the URL is a click tracker's, which hides where it leads.
func IsTracker(link string) bool { return readTarget(link).tracker }

// Unsubscribes reports whether the words of the URL, or of its label, say so.
func Unsubscribes(link, label string) bool {
	return (readTarget(link).senses | readPhrase(head(label, sentenceReach)).senses).has(leaveWord)
}

// IsWeb reports whether the URL's scheme is http or https.
func IsWeb(link string) bool { return scheme(link) == "http" || scheme(link) == "https" }

// WithoutTracking returns the URL without the well-known parameters that only say where a click came from.
func WithoutTracking(link string) string {
	link, fragment, hasFragment := strings.Cut(link, "#")
	link, query, _ := strings.Cut(link, "?")
	if kept := slices.DeleteFunc(strings.Split(query, "&"), isTracking); len(kept) > 0 {
		link += "?" + strings.Join(kept, "&")
	}
	if hasFragment {
		link += "#" + fragment
	}
	return link
}

func isTracking(parameter string) bool {
	key, _, _ := strings.Cut(parameter, "=")
	return key == "" || key == "ref" || key == "source" || key == "lang" || strings.HasPrefix(key, "utm_")
}
