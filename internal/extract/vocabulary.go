package extract

import (
	"cmp"
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// Each line of a vocabulary file is "sense: term, term". A term matches whole words, except on a side
// that has a star, and in scripts written without spaces. Case and accents do not count. All languages
// apply at once, so a term is listed only once, and one that is a common word elsewhere is left out.
//
//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

// sense is a set of meanings that words have.
type sense uint64

const (
	codeWord      sense = 1 << iota // code, PIN
	otpWord                         // names a one-time code by itself
	passwordWord                    // a code only beside onceWord
	numberWord                      // a code only beside authWord or onceWord
	onceWord                        // one-time
	authWord                        // verify, sign in
	confirmWord                     // like authWord, but orders and bookings are confirmed too
	enterWord                       // type, use
	secretWord                      // do not share it, it lasts minutes
	warningWord                     // "we never ask for your code"
	expiryWord                      // valid, expires
	isWord                          // joins a label to its value
	otherWord                       // names some other number: card, phone
	qualifierWord                   // also makes "code" some other code: postal, product
	tradeWord                       // also says what the mail is about: order, flight
	offerWord                       // the same for discounts
	oldWord                         // previous
	newWord                         // new
	deadWord                        // no longer valid
	sampleWord                      // for example
	unitWord                        // follows a quantity
	acceptWord                      // accept, join, set a password
	actionWord                      // view, click
	asideWord                       // help, legal, social, unsubscribe
	extraWord                       // survey, get the app: asked for in passing
	leaveWord                       // unsubscribe
	browserWord                     // as in "view in browser"
	disownWord                      // "not you?"
	dismissWord                     // "ignore this mail"
	refuseWord                      // decline, report
	trackerWord                     // in the URL of a click tracker
	ignoredWord                     // a known word that says nothing, or that hides a shorter term
)

func senseNamed(name string) sense {
	const qualifier = otherWord | qualifierWord
	return map[string]sense{
		"code": codeWord, "otp": otpWord, "password": passwordWord, "number": numberWord, "once": onceWord,
		"auth": authWord, "confirm": confirmWord, "enter": enterWord, "secret": secretWord, "expiry": expiryWord,
		"warning": warningWord, "is": isWord, "other": otherWord, "qualifier": qualifier, "trade": qualifier | tradeWord,
		"offer": qualifier | offerWord, "old": oldWord, "dead": deadWord, "sample": sampleWord, "unit": unitWord,
		"accept": acceptWord, "action": actionWord, "aside": asideWord, "browser": browserWord, "disown": disownWord,
		"dismiss": dismissWord, "refuse": refuseWord, "tracker": trackerWord, "ignore": ignoredWord,
		"leave": asideWord | leaveWord, "new": newWord, "extra": extraWord, "set password": acceptWord | passwordWord,
	}[name]
}

func (s sense) has(any sense) bool { return s&any != 0 }

type term struct {
	text  string // normalised, with a space on each side that must end a word
	sense sense
}

const (
	bucketBits    = 13
	minTermLength = 3
)

// vocabulary holds the terms in buckets by their first bytes, longest first.
type vocabulary struct {
	terms  []term
	starts [1<<bucketBits + 1]uint16
}

var knownTerms = sync.OnceValue(func() *vocabulary {
	senses := map[string]sense{}
	for name, terms := range vocabularyLines {
		s := senseNamed(name)
		for entry := range strings.SplitSeq(terms, ",") {
			senses[termText(strings.TrimSpace(entry))] |= s
		}
	}
	v := &vocabulary{terms: make([]term, 0, len(senses))}
	for text, s := range senses {
		v.terms = append(v.terms, term{text, s})
		v.starts[bucket(text)+1]++
	}
	slices.SortFunc(v.terms, func(a, b term) int {
		return cmp.Or(bucket(a.text)-bucket(b.text), len(b.text)-len(a.text))
	})
	for i := range 1 << bucketBits {
		v.starts[i+1] += v.starts[i]
	}
	return v
})

// vocabularyLines yields the sense name and the terms of each line.
func vocabularyLines(yield func(name, terms string) bool) {
	paths, _ := fs.Glob(vocabularyFiles, "vocabulary/*") // Embedded files always read.
	for _, path := range paths {
		data, _ := vocabularyFiles.ReadFile(path)
		for line := range strings.Lines(string(data)) {
			if name, terms, ok := strings.Cut(line, ":"); ok && line[0] != '#' && !yield(name, terms) {
				return
			}
		}
	}
}

func termText(entry string) string {
	text := normalise(strings.Trim(entry, "*"))
	if strings.HasPrefix(entry, "*") || isUnspaced(firstRune(entry)) {
		text = text[1:]
	}
	if strings.HasSuffix(entry, "*") || isUnspaced(lastRune(entry)) {
		text = text[:len(text)-1]
	}
	return text
}

// bucket hashes the first four bytes of s, or three where those may be a whole term.
func bucket(s string) int {
	key := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16
	if len(s) > minTermLength && s[0] < 0xE0 && s[2] != ' ' {
		key |= uint32(s[3]) << 24
	}
	return int(key * 2654435761 >> (32 - bucketBits))
}

// longestPrefix returns the longest term that s starts with, or nil.
func (v *vocabulary) longestPrefix(s string) *term {
	b := bucket(s)
	for i := v.starts[b]; i < v.starts[b+1]; i++ {
		if strings.HasPrefix(s, v.terms[i].text) {
			return &v.terms[i]
		}
	}
	return nil
}
