package relay

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// AllowList says who may get mail. The zero value allows nobody.
type AllowList struct {
	patterns []string // in lower case, with ASCII domains
}

// ParseAllowList reads addresses and *@domain patterns.
func ParseAllowList(entries []string) (list AllowList, err error) {
	for _, entry := range entries {
		pattern := strings.TrimSpace(entry)
		if pattern == "" {
			continue
		}
		local, domain, ok := splitPlain(pattern)
		if rest, wild := strings.CutPrefix(strings.TrimPrefix(pattern, "*"), "@"); wild {
			local = "*"
			domain, ok = asciiDomain(rest)
		}
		if !ok {
			return AllowList{}, fmt.Errorf("%q is neither a plain address nor *@domain", entry)
		}
		list.patterns = append(list.patterns, lowerASCII(local)+"@"+domain)
	}
	return list, nil
}

// IsEmpty reports whether the list allows nobody.
func (l AllowList) IsEmpty() bool { return len(l.patterns) == 0 }

// split gives the allowed addresses, each once and spelled as they were checked, and the others.
func (l AllowList) split(addresses []string) (allowed, others []string) {
	seen := map[string]bool{}
	for _, address := range addresses {
		local, domain, ok := splitPlain(strings.TrimSpace(address))
		key := lowerASCII(local) + "@" + domain
		if !ok || !slices.Contains(l.patterns, key) && !slices.Contains(l.patterns, "*@"+domain) {
			others = append(others, address)
		} else if !seen[key] {
			seen[key], allowed = true, append(allowed, local+"@"+domain)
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
	local, domain, _ = strings.Cut(address, "@")
	domain, ok = asciiDomain(domain)
	return local, domain, ok && local != "" && !strings.ContainsFunc(local, func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune(".+-_='&#", c)
	})
}

func asciiDomain(name string) (string, bool) {
	ascii, err := idna.Lookup.ToASCII(name)
	return ascii, err == nil && !slices.Contains(strings.Split(ascii, "."), "")
}

// lowerASCII is not the filters' folding, which makes one address of straße@ and strasse@.
func lowerASCII(s string) string {
	return strings.Map(func(c rune) rune {
		if c > unicode.MaxASCII {
			return c
		}
		return unicode.ToLower(c)
	}, s)
}
