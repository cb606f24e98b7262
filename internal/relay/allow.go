package relay

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/catcher-mail/catcher/internal/message"
)

// AllowList says who may get mail. The zero value allows nobody.
type AllowList struct {
	patterns []string // in lower case, with ASCII domains
}

// ParseAllowList reads addresses and *@domain patterns.
func ParseAllowList(entries []string) (AllowList, error) {
	var list AllowList
	for _, entry := range entries {
		trimmed := strings.TrimSpace(entry)
		if trimmed == "" {
			continue
		}
		pattern, ok := parsePattern(trimmed)
		if !ok {
			return AllowList{}, fmt.Errorf("%q is neither a plain address nor *@domain", entry)
		}
		list.patterns = append(list.patterns, pattern)
	}
	return list, nil
}

// parsePattern returns an entry in the form that AllowList keeps. "@domain" means the same as "*@domain".
func parsePattern(entry string) (pattern string, ok bool) {
	name, isWildcard := strings.CutPrefix(strings.TrimPrefix(entry, "*"), "@")
	if isWildcard {
		domain, ok := asciiDomain(name)
		return "*@" + domain, ok
	}
	local, domain, ok := splitPlain(entry)
	return lowerASCII(local) + "@" + domain, ok
}

// IsEmpty reports whether the list allows nobody.
func (l AllowList) IsEmpty() bool { return len(l.patterns) == 0 }

// Patterns returns the addresses and *@domain patterns.
func (l AllowList) Patterns() []string { return slices.Clone(l.patterns) }

// Allows reports whether an address may get mail.
func (l AllowList) Allows(address string) bool {
	allowed, _ := l.split([]string{address})
	return len(allowed) > 0
}

// split returns the allowed addresses, each once and with the ASCII domain that was checked, and the others.
func (l AllowList) split(addresses []string) (allowed, others []string) {
	seen := map[string]bool{}
	for _, address := range addresses {
		local, domain, plain := splitPlain(strings.TrimSpace(address))
		key := lowerASCII(local) + "@" + domain
		listed := slices.Contains(l.patterns, key) || slices.Contains(l.patterns, "*@"+domain)
		switch {
		case !plain || !listed:
			others = append(others, address)
		case !seen[key]:
			seen[key] = true
			allowed = append(allowed, local+"@"+domain)
		}
	}
	return allowed, others
}

// IsPlain reports whether an address can only mean the mailbox at its own domain.
func IsPlain(address string) bool {
	_, _, ok := splitPlain(address)
	return ok
}

// splitPlain refuses quotes, comments, %, ! and a second @, by which servers route mail to another domain.
func splitPlain(address string) (local, domain string, ok bool) {
	local, domain = message.SplitAddress(address)
	domain, ok = asciiDomain(domain)
	if !ok || local == "" || strings.ContainsFunc(local, isUnsafeInLocalPart) {
		return "", "", false
	}
	return local, domain, true
}

func isUnsafeInLocalPart(c rune) bool {
	return !unicode.In(c, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune(".+-_='&#", c)
}

func asciiDomain(name string) (string, bool) {
	ascii, err := idna.Lookup.ToASCII(name)
	if err != nil {
		return "", false
	}
	hasEmptyLabel := slices.Contains(strings.Split(ascii, "."), "")
	return ascii, !hasEmptyLabel
}

// lowerASCII leaves other letters alone. Unicode case folding would make straße@ equal to strasse@.
func lowerASCII(s string) string {
	return strings.Map(func(c rune) rune {
		if c > unicode.MaxASCII {
			return c
		}
		return unicode.ToLower(c)
	}, s)
}
