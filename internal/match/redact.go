package match

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/fold"
)

const hidden = "***"

type redactPatterns struct{ link, address, token, quoted *regexp.Regexp }

var patterns = sync.OnceValue(func() redactPatterns {
	return redactPatterns{
		link:    regexp.MustCompile(`(?i)(?:\[.*\]\(|[a-z][a-z0-9+.-]*://|www\.|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}[/?])\S*`),
		address: regexp.MustCompile(`(?:"[^"@]*"|[^\s<>"(),;:@]+)@[^\s<>"(),;]+`),
		// A word with a digit in it, and any digits that follow it in groups.
		token:  regexp.MustCompile(`[A-Za-z_-]*\p{Nd}[\p{Nd}A-Za-z_-]*(?:[ .\x{a0}]\p{Nd}+)*`),
		quoted: regexp.MustCompile(`"(?:[^"\\]|\\.)*"`),
	}
})

// MaskAddress keeps an address's first character and its domain.
func MaskAddress(address string) string {
	local, domain := splitAddress(address)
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

// Redactor makes text from or about a mail safe to keep.
type Redactor struct{ secrets []string }

// NewRedactor hides the given secrets, such as a mail's codes, besides all that merely looks like one.
func NewRedactor(secrets []string) Redactor { return Redactor{secrets} }

// Text masks the addresses in a subject or filter value, and hides its links and whatever could be a code.
func (r Redactor) Text(text string) string {
	if strings.ContainsAny(text, "/?.(") {
		text = patterns().link.ReplaceAllString(text, hidden)
	}
	text = MaskAddresses(text)
	for _, secret := range r.secrets {
		if bare := squeezed(secret); bare != "" && strings.Contains(squeezed(text), bare) {
			text = spacedOut(secret).ReplaceAllString(text, hidden)
		}
	}
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return text
	}
	return patterns().token.ReplaceAllStringFunc(text, func(token string) string {
		if utf8.RuneCountInString(token) < 4 {
			return token
		}
		return hidden
	})
}

func squeezed(text string) string { return strings.ReplaceAll(fold.Words(text), " ", "") }

// spacedOut matches a secret in any case and however it is grouped.
func spacedOut(secret string) *regexp.Regexp {
	var characters []string
	for _, r := range secret {
		if !unicode.IsSpace(r) {
			characters = append(characters, regexp.QuoteMeta(string(r)))
		}
	}
	return regexp.MustCompile(`(?i)` + strings.Join(characters, `[\s\p{Zs}\p{Cf}]*`))
}

// Explanation is Text for our own sentences, which keep their counts, times and IDs.
func (r Redactor) Explanation(text string) string {
	return MaskAddresses(patterns().quoted.ReplaceAllStringFunc(text, func(quoted string) string {
		inside, err := strconv.Unquote(quoted)
		if err != nil {
			return strconv.Quote(hidden)
		}
		return strconv.Quote(r.Text(inside))
	}))
}
