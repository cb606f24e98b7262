package about

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A mail says what it is for early on. These count sentences, greetings aside.
const (
	openingSentences = 5  // where one may stand in for a subject that names no kind
	leadSentences    = 12 // where one may add a kind to the subject's
	maxSentenceBytes = 1000
)

// mail is what Fits was given, read no further than it needs.
type mail struct {
	vocabulary           *vocabulary
	subject              string   // normalized
	headline             string   // the subject, masked and without quotations
	attachments          []string // normalized
	documents            []string // the attachments that are not images: a logo's name says nothing of the mail
	writtenSubject, body string

	lead           []string // masked
	firstStatement int      // its index in lead
	hasLead        bool
	normalizedBody string
}

func newMail(subject, body string, attachments []string) *mail {
	m := &mail{vocabulary: loadVocabulary(), subject: normalize(subject), writtenSubject: subject[:min(len(subject), maxSentenceBytes)], body: body}
	m.headline = m.vocabulary.mask(normalize(withoutQuotations(m.writtenSubject)))
	for _, name := range attachments {
		words := normalize(splitFilename(name))
		m.attachments = append(m.attachments, words)
		if !slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}, strings.ToLower(path.Ext(name))) {
			m.documents = append(m.documents, words)
		}
	}
	return m
}

// withoutQuotations drops what a subject only quotes, such as the title of a task.
func withoutQuotations(subject string) string {
	start, end := strings.IndexAny(subject, `"“„`), strings.LastIndexAny(subject, `"”“`)
	if start <= 0 || start >= end {
		return subject
	}
	return subject[:start] + subject[end:]
}

// splitFilename adds the words of a name such as AcmeInvoice42.pdf to the name itself.
func splitFilename(name string) string {
	var split strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r) {
			split.WriteByte(' ')
		}
		split.WriteRune(r)
		previous = r
	}
	return name + " " + split.String()
}

func (m *mail) isOfKind(k *kind) (finding, bool) {
	for _, included := range k.includes {
		if f, ok := m.isOfKind(included); ok {
			return f, true
		}
	}
	if f, ok := m.evidence(k); ok {
		return f, !slices.ContainsFunc(k.unless, func(other *kind) bool {
			_, shown := m.evidence(other)
			return shown
		})
	}
	for _, name := range m.documents {
		if words := findAny(k.inFilename, name); words != nil {
			return finding{inAttachment, words}, true
		}
	}
	return finding{}, false
}

// evidence looks for a kind in the subject, and then in those sentences that what came before them allows.
func (m *mail) evidence(k *kind) (finding, bool) {
	if words := findAny(k.inSubject, m.headline); words != nil {
		return finding{inSubject, words}, true
	}
	for i, sentence := range m.leadSentences() {
		words := findAny(k.inBody, sentence)
		if words == nil {
			continue
		}
		announced := m.announced(m.lead[:min(i, openingSentences)])
		if len(announced) == 0 {
			return finding{inBody, words}, i < openingSentences && (k.late || !m.isInPassing(i, words[0]))
		}
		return finding{inBody, words}, k.mayFollow(announced)
	}
	return finding{}, false
}

// isInPassing reports whether, by this sentence of the lead, a subject without the word and a statement have set a
// topic of their own.
func (m *mail) isInPassing(sentence int, word string) bool {
	return sentence > m.firstStatement && !strings.Contains(m.headline, newTerm(word).search) && m.vocabulary.hasTopic(m.writtenSubject)
}

// announced returns the kinds that the subject names or, failing that, the first sentence that names any.
func (m *mail) announced(sentences []string) []*kind {
	var kinds []*kind
	for i := -1; i < len(sentences) && len(kinds) == 0; i++ {
		for _, k := range m.vocabulary.kinds {
			text, patterns := m.headline, k.inSubject
			if i >= 0 {
				text, patterns = sentences[i], k.inBody
			}
			if !k.vague && findAny(patterns, text) != nil {
				kinds = append(kinds, k)
			}
		}
	}
	return kinds
}

func (m *mail) leadSentences() []string {
	if !m.hasLead {
		m.hasLead = true
		for sentence, begun := range m.vocabulary.mainSentences(m.body) {
			if !begun {
				m.firstStatement = len(m.lead)
			}
			if m.lead = append(m.lead, m.vocabulary.mask(clip(sentence))); len(m.lead) == leadSentences {
				break
			}
		}
	}
	return m.lead
}

// clip bounds the work that one endless sentence can cause.
func clip(normalized string) string {
	if len(normalized) <= maxSentenceBytes {
		return normalized
	}
	return normalized[:maxSentenceBytes] + gap + " "
}

// findWord looks for a word of the description; in asides and the footer only if told to look anywhere.
func (m *mail) findWord(word string, anywhere bool) (place, bool) {
	if hasWord(m.subject, word) {
		return inSubject, true
	}
	if slices.ContainsFunc(m.attachments, func(name string) bool { return hasWord(name, word) }) {
		return inAttachment, true
	}
	if m.normalizedBody == "" {
		m.normalizedBody = normalize(m.body)
	}
	if found := hasWord(m.normalizedBody, word); !found || anywhere && !m.vocabulary.footers.in(" "+word+" ") {
		return inBody, found
	}
	for sentence := range m.vocabulary.mainSentences(m.body) {
		if hasWord(sentence, word) {
			return inBody, true
		}
	}
	return inBody, false
}
