package match

import (
	"strings"
	"unicode"
)

// resemblance says how got differs from want if it looks like a slip, and "" otherwise. Addresses that differ only
// in digits, in their tag or in a last letter that stands alone (worker-a) are how tests keep apart on purpose.
func resemblance(want, got string) string {
	wantLocal, wantDomain := splitAddress(want)
	gotLocal, gotDomain := splitAddress(got)
	wantName, _, _ := strings.Cut(wantLocal, "+")
	gotName, _, gotTagged := strings.Cut(gotLocal, "+")
	switch {
	case want == got || withoutDigits(want) == withoutDigits(got) || wantDomain == gotDomain && unlettered(wantLocal) == unlettered(gotLocal):
		return ""
	case wantLocal == gotLocal:
		return "the domain differs"
	case wantName == gotName && !gotTagged:
		if wantDomain == gotDomain {
			return "the +tag was dropped"
		}
	case wantName != gotName && wantDomain == gotDomain && len(wantLocal) >= 4 && oneSlipApart([]rune(wantLocal), []rune(gotLocal)):
		return "it looks like a typo"
	}
	return ""
}

func unlettered(local string) string {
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

// oneSlipApart reports whether one character was added, dropped, changed or swapped with its neighbour.
func oneSlipApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
