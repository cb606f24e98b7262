package verdict

import (
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
)

// MisaddressReason says how a mail for someone else seems to have been meant for the target, or returns nil.
// isInbox tells the addresses that belong to other tests, which are no mistakes.
func MisaddressReason(target Target, m *message.Summary, isInbox func(address string) bool) phrase.Text {
	want := target.Recipient
	wanted := phrase.Bare(phrase.Filter, want)
	if target.IsInbox {
		wanted = phrase.Bare(phrase.Address, want)
	}
	for _, got := range m.Envelope.Recipients() {
		how := resemblance(want, got)
		if how != "" && !isInbox(got) {
			return phrase.Sprintf("it went to %s, not %s (%s)", phrase.Bare(phrase.Address, got), wanted, how)
		}
	}
	for _, named := range slices.Concat(m.To, m.Cc, m.Bcc) {
		if message.AddressMatches(want, message.CanonicalAddress(named.Address)) {
			return phrase.Sprintf("it has %s only in a header: the envelope sent it to %s",
				wanted, phrase.BareList(phrase.Address, m.Envelope.To))
		}
	}
	return nil
}

// resemblance says how got differs from want if it looks like a mistake, and "" otherwise. Addresses that differ only
// in digits, in their tag or in a last letter that stands alone (worker-a) are how tests keep apart on purpose.
func resemblance(want, got string) string {
	wantLocal, wantDomain := message.SplitAddress(want)
	gotLocal, gotDomain := message.SplitAddress(got)
	wantName, _, _ := strings.Cut(wantLocal, "+")
	gotName, _, gotTagged := strings.Cut(gotLocal, "+")
	switch {
	case withoutDigits(want) == withoutDigits(got):
		return ""
	case wantDomain == gotDomain && withoutLastLetter(wantLocal) == withoutLastLetter(gotLocal):
		return ""
	case wantLocal == gotLocal:
		return "the domain differs"
	case wantName == gotName && !gotTagged:
		if wantDomain == gotDomain {
			return "the +tag was dropped"
		}
	case wantName != gotName && wantDomain == gotDomain && len(wantLocal) >= 4 && oneEditApart([]rune(wantLocal), []rune(gotLocal)):
		return "it looks like a typo"
	}
	return ""
}

func withoutLastLetter(local string) string {
	if end := len(local) - 1; end > 0 && strings.ContainsAny(local[end-1:end], "-._") {
		return local[:end]
	}
	return local
}

func withoutDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, s)
}

// oneEditApart reports whether one character was added, dropped, changed or swapped with its neighbour.
func oneEditApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
