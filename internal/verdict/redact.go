package verdict

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/message"
)

const hidden = "***"

type redactPatterns struct{ url, link, address, token, groups, quoted *regexp.Regexp }

var patterns = sync.OnceValue(func() redactPatterns {
	return redactPatterns{
		url:     regexp.MustCompile(`(?i)[a-z][a-z0-9+.-]*://\S*`),
		link:    regexp.MustCompile(`(?i)(?:\[.*\]\(|[a-z][a-z0-9+.-]*:\S*[/?]|www\.|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}[/?])\S*`),
		address: regexp.MustCompile(`(?:"[^"@]*"|[^\s<>"(),;:@]+)@[^\s<>"(),;]+`),
		// A word with a digit in it, and any digits that follow it in groups.
		token:  regexp.MustCompile(`[A-Za-z_-]*\p{Nd}[\p{Nd}A-Za-z_-]*(?:[.·\p{Zs}\p{Pd}\p{Cf}]\p{Nd}+)*`),
		groups: regexp.MustCompile(`\b[A-Z]{2,4} \d{2,}\b|\b[A-Z0-9]{3,4}(?: [A-Z0-9]{3,4})+\b`),
		quoted: regexp.MustCompile(`"(?:[^"\\]|\\.)*"`),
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

// Redactor makes text from or about a mail safe to keep.
type Redactor struct {
	codes  secrets
	phrase secrets
}

// NewRedactor hides the given codes, besides all that merely looks like one.
func NewRedactor(codes []string) Redactor { return Redactor{codes: newSecrets(codes...)} }

// AlsoHiding returns a redactor whose Text hides some words of a body too.
func (r Redactor) AlsoHiding(phrase string) Redactor {
	r.phrase = newSecrets(phrase)
	return r
}

// Name is for a test's name, by which people find a receipt: it loses only addresses, URLs and known codes.
func (r Redactor) Name(name string) string {
	if strings.Contains(name, "://") {
		name = patterns().url.ReplaceAllString(name, hidden)
	}
	return r.codes.hide(MaskAddresses(name))
}

// Text masks the addresses in a subject or filter value, and hides its links and whatever could be a code.
func (r Redactor) Text(text string) string {
	if text == "" {
		return ""
	}
	if strings.ContainsAny(text, "/?.(") {
		text = patterns().link.ReplaceAllString(text, hidden)
	}
	text = MaskAddresses(text)
	// A deleted mail has no body left to tell its code, so the text is asked too.
	own := newSecrets(extract.New(text, "", "").Codes()...)
	text = own.hide(r.codes.hide(r.phrase.hide(text)))
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return text
	}
	return patterns().token.ReplaceAllStringFunc(patterns().groups.ReplaceAllStringFunc(text, hideToken), hideToken)
}

func hideToken(token string) string {
	if utf8.RuneCountInString(token) < 4 || !strings.ContainsFunc(token, unicode.IsDigit) {
		return token
	}
	return hidden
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
