package about

import (
	"embed"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed vocabulary/words.txt
	wordsFile string
	//go:embed vocabulary/kinds.txt
	kindsFile string
	//go:embed vocabulary/languages
	languageFiles embed.FS
)

// vocabulary is the embedded files, which say what each field means.
type vocabulary struct {
	kinds                                []*kind
	elsewhere                            terms
	fillers, extras, bland, idioms       terms
	greetings, asides, footers, signOffs terms
}

// loadVocabulary panics on a mistake in the embedded files, which any test of this package finds.
var loadVocabulary = sync.OnceValue(func() *vocabulary {
	sets := map[string]terms{}
	// English is read last, so that an @name takes in every language, and goes in front, so that a reason prefers it.
	for _, file := range append(languages(), wordsFile) {
		for name, list := range entries(file) {
			sets[name] = append(readTerms(list, sets), sets[name]...)
		}
	}
	return &vocabulary{
		kinds: readKinds(sets), elsewhere: sets["elsewhere"],
		fillers: sets["filler"], extras: sets["extra"], bland: sets["bland"], idioms: sets["idiom"],
		greetings: sets["greeting"], asides: sets["aside"], footers: sets["footer"], signOffs: sets["sign-off"],
	}
})

func languages() []string {
	var files []string
	paths, _ := fs.Glob(languageFiles, "vocabulary/languages/*") // Embedded files always read.
	for _, path := range paths {
		file, _ := languageFiles.ReadFile(path)
		files = append(files, string(file))
	}
	return files
}

// mask hides the phrases that only look like a kind's words.
func (v *vocabulary) mask(text string) string { return v.idioms.remove(text) }

// entries yields the "key: value" lines of a file. An indented line has the key of the line before.
func entries(file string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		key := ""
		for line := range strings.Lines(file) {
			value := strings.TrimSpace(line)
			if value == "" || value[0] == '#' {
				continue
			}
			if line[0] != ' ' {
				key, value, _ = strings.Cut(value, ":")
			}
			if !yield(key, strings.TrimSpace(value)) {
				return
			}
		}
	}
}

func readTerms(list string, sets map[string]terms) terms {
	var read terms
	for written := range strings.SplitSeq(list, ",") {
		written = strings.TrimSpace(written)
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
	var kinds []*kind
	for key, name := range entries(kindsFile) {
		if key == "kind" || key == "vague kind" {
			k := &kind{name: name, vague: key != "kind"}
			k.needles = sync.OnceValue(k.findNeedles)
			kinds = append(kinds, k)
		}
	}
	var k *kind
	for key, value := range entries(kindsFile) {
		switch key {
		case "kind", "vague kind":
			k = kindsNamed(kinds, value)[0]
		case "late":
			k.late = value == "yes"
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
	uses, known := map[string][]*[]pattern{
		"says":    {&k.inDescription, &k.inSubject, &k.inBody},
		"subject": {&k.inDescription, &k.inSubject},
		"shows":   {&k.inSubject, &k.inBody},
		"file":    {&k.inFilename},
		"called":  {&k.inDescription},
	}[key]
	if !known {
		panic("about: the vocabulary has an unknown key: " + key)
	}
	for _, patterns := range uses {
		*patterns = append(*patterns, p)
	}
}

func kindsNamed(kinds []*kind, list string) []*kind {
	var named []*kind
	for name := range strings.SplitSeq(list, ", ") {
		i := slices.IndexFunc(kinds, func(k *kind) bool { return k.name == name })
		if i < 0 {
			panic("about: the vocabulary has an unknown kind: " + name)
		}
		named = append(named, kinds[i])
	}
	return named
}
