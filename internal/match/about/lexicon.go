package about

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/catcher-mail/catcher/internal/vocabulary"
)

var (
	//go:embed vocabulary/words.txt
	wordsFile string
	//go:embed vocabulary/kinds.txt
	kindsFile string
	//go:embed vocabulary/languages
	languageFiles embed.FS
)

// lexicon is the content of the embedded files, which say what each field means.
type lexicon struct {
	kinds     []*kind
	fillers   terms
	extras    terms
	generic   terms
	idioms    terms
	greetings terms
	asides    terms
	elsewhere terms
	footers   terms
	signOffs  terms

	verifying     terms
	codes         terms
	links         terms
	registrations terms
	welcomes      terms
}

// loadLexicon panics on a mistake in the embedded files, which any test of this package finds.
var loadLexicon = sync.OnceValue(func() *lexicon {
	// English is read last, so that an @name takes in every language, and goes in front, so that a reason prefers it.
	files := append(vocabulary.ReadDir(languageFiles, "vocabulary/languages"), wordsFile)
	sets := map[string]terms{}
	for _, file := range files {
		for name, list := range vocabulary.Lines(file) {
			sets[name] = append(readTerms(list, sets), sets[name]...)
		}
	}
	return &lexicon{
		kinds:     readKinds(sets),
		fillers:   sets["filler"],
		extras:    sets["extra"],
		generic:   sets["generic"],
		idioms:    sets["idiom"],
		greetings: sets["greeting"],
		asides:    sets["aside"],
		elsewhere: sets["elsewhere"],
		footers:   sets["footer"],
		signOffs:  sets["sign-off"],

		verifying:     slices.Concat(sets["verify"], sets["verification"]),
		codes:         slices.Concat(sets["code"], sets["check-code"], sets["otp"]),
		links:         sets["link"],
		registrations: sets["registration"],
		welcomes:      sets["welcome"],
	}
})

// maskIdioms removes the phrases that only look like a kind's words.
func (lex *lexicon) maskIdioms(text string) string { return lex.idioms.remove(text) }

// definiteKinds returns the kinds that pass the test and are not vague.
func (lex *lexicon) definiteKinds(test func(*kind) bool) []*kind {
	var kinds []*kind
	for _, k := range lex.kinds {
		if !k.isVague && test(k) {
			kinds = append(kinds, k)
		}
	}
	return kinds
}

func readTerms(list string, sets map[string]terms) terms {
	var read terms
	for _, written := range vocabulary.Split(list) {
		name, isSet := strings.CutPrefix(written, "@")
		switch {
		case written == "" || isSet && sets[name] == nil:
			panic("about: the vocabulary has an empty term or an unknown set in: " + list)
		case isSet:
			read = append(read, sets[name]...)
		default:
			read = append(read, newTerm(written))
		}
	}
	return read
}

func readKinds(sets map[string]terms) []*kind {
	// Kinds name later ones, so all are made first.
	var kinds []*kind
	for key, name := range vocabulary.Lines(kindsFile) {
		if key == "kind" || key == "vague kind" {
			k := &kind{name: name, isVague: key == "vague kind"}
			k.needles = sync.OnceValue(k.findNeedles)
			kinds = append(kinds, k)
		}
	}
	var k *kind
	for key, value := range vocabulary.Lines(kindsFile) {
		switch key {
		case "kind", "vague kind":
			k = kindsNamed(kinds, value)[0]
		case "late":
			k.mayComeLate = value == "yes"
		case "action":
			k.needsAction = value == "yes"
		case "under":
			k.under = kindsNamed(kinds, value)
		case "not under":
			k.notUnder = kindsNamed(kinds, value)
		case "unless":
			k.unless = kindsNamed(kinds, value)
		case "includes":
			k.includes = kindsNamed(kinds, value)
		default:
			var p pattern
			for list := range strings.SplitSeq(value, "+") {
				p = append(p, readTerms(list, sets))
			}
			k.addPattern(key, p)
		}
	}
	return kinds
}

func (k *kind) addPattern(key string, p pattern) {
	switch key {
	case "says":
		k.inDescription = append(k.inDescription, p)
		k.inSubject = append(k.inSubject, p)
		k.inBody = append(k.inBody, p)
	case "subject":
		k.inDescription = append(k.inDescription, p)
		k.inSubject = append(k.inSubject, p)
	case "shows":
		k.inSubject = append(k.inSubject, p)
		k.inBody = append(k.inBody, p)
	case "called":
		k.inDescription = append(k.inDescription, p)
	case "file":
		k.inFilename = append(k.inFilename, p)
	default:
		panic("about: the vocabulary has an unknown key: " + key)
	}
}

func kindsNamed(kinds []*kind, list string) []*kind {
	var named []*kind
	for _, name := range vocabulary.Split(list) {
		i := slices.IndexFunc(kinds, func(k *kind) bool { return k.name == name })
		if i < 0 {
			panic("about: the vocabulary has an unknown kind: " + name)
		}
		named = append(named, kinds[i])
	}
	return named
}
