package match

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/message"
)

// Word is one term of a search as it was typed.
type Word struct {
	Not    bool
	Prefix string // in lower case; what came before a colon outside quotes
	Text   string // the rest, without its quotes
}

// Whole is the word as plain text, for a prefix that means nothing.
func (w Word) Whole() string {
	if w.Prefix == "" {
		return w.Text
	}
	return w.Prefix + ":" + w.Text
}

// quotes has the curly ones too, since phones and Macs curl quotes as they are typed.
const quotes = `"“”„`

// SearchWord writes the word of a search that SplitSearch reads as this prefix and text.
func SearchWord(prefix, text string) string {
	if !strings.ContainsFunc(text, unicode.IsSpace) && !strings.ContainsAny(text, quotes) {
		return prefix + ":" + text
	}
	for _, quote := range strings.Split(quotes, "") {
		text = strings.ReplaceAll(text, quote, quote+quote)
	}
	return prefix + `:"` + text + `"`
}

// SplitSearch cuts a search into words at spaces outside quotes. A word that starts with a hyphen is
// negated. An open quote runs to the end, since searches arrive as they are being typed. Inside quotes, a doubled
// quote stands for one.
func SplitSearch(search string) []Word {
	var words []Word
	var word Word
	var text strings.Builder
	quoted := false
	plain := true // the word has had no quote or prefix yet
	runes := []rune(search + "\x00")
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		switch {
		case r == 0 || unicode.IsSpace(r) && !quoted:
			word.Text = text.String()
			if word.Whole() != "" {
				words = append(words, word)
			}
			word = Word{}
			plain = true
			text.Reset()
		case quoted && strings.ContainsRune(quotes, r) && runes[i+1] == r:
			text.WriteRune(r)
			i++
		case strings.ContainsRune(quotes, r):
			quoted = !quoted
			plain = false
		case plain && text.Len() == 0 && !word.Not && r == '-':
			word.Not = true
		case plain && r == ':' && text.Len() > 0:
			word.Prefix = strings.ToLower(text.String())
			plain = false
			text.Reset()
		default:
			text.WriteRune(r)
		}
	}
	return words
}

// ParseSearch reads what the search box takes. All words must hold; OR joins its two neighbours.
func ParseSearch(search string) (Term, error) {
	var terms []Term
	either := false
	for _, word := range SplitSearch(search) {
		if word == (Word{Text: "OR"}) && len(terms) > 0 && !either {
			either = true
			continue
		}
		term, err := searchTerm(word)
		if err != nil {
			return Term{}, err
		}
		if term.Op == OpAnd {
			continue // a prefix with nothing after it yet
		}
		if word.Not {
			term = Not(term)
		}
		if either {
			last := len(terms) - 1
			terms[last] = Or(terms[last], term)
			either = false
			continue
		}
		terms = append(terms, term)
	}
	return And(terms...), nil
}

func searchTerm(word Word) (Term, error) {
	build, known := map[string]func(string) (Term, error){
		"to":      noError(searchRecipient),
		"from":    noError(Sender.IncludesLoosely),
		"subject": noError(Subject.IncludesLoosely),
		"run":     noError(InRun),
		"tag":     noError(Tagged),
		"is":      searchState,
		"has":     searchFeature,
	}[word.Prefix]
	switch {
	case !known:
		return Anywhere(word.Whole()), nil
	case word.Text == "":
		return And(), nil
	}
	return build(word.Text)
}

// searchRecipient takes a whole address as exact, like the to field, and anything less as a part of one.
func searchRecipient(text string) Term {
	local, domain := message.SplitAddress(text)
	if local == "" || domain == "" {
		return Addressees.IncludesLoosely(text)
	}
	dot := strings.LastIndexByte(domain, '.')
	switch {
	case local == "*", dot > 0 && dot < len(domain)-2, strings.EqualFold(domain, "localhost"):
		return To(text)
	case dot < 0:
		// app@mailhost is a whole address, and ali@exa the start of one: it is a part only of an address with a dot.
		return Or(To(text), addresseesWithDottedDomain.IncludesLoosely(text))
	}
	return Addressees.IncludesLoosely(text)
}

func searchState(state string) (Term, error) {
	switch strings.ToLower(state) {
	case "read":
		return Read(), nil
	case "unread":
		return Not(Read()), nil
	case "claimed":
		return Claimed(), nil
	case "unclaimed":
		return Not(Claimed()), nil
	case "tagged":
		return HasTags(), nil
	}
	return Term{}, fmt.Errorf("is:%s is unknown; use is:read, is:unread, is:claimed, is:unclaimed or is:tagged", state)
}

func searchFeature(feature string) (Term, error) {
	if term, ok := Has(strings.TrimSuffix(strings.ToLower(feature), "s")); ok {
		return term, nil
	}
	return Term{}, fmt.Errorf("has:%s is unknown; use has:attachment, has:inline, has:code or has:link", feature)
}
