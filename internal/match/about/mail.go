package about

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/vocabulary"
)

// A mail says what it is for early on. These count sentences, without greetings.
const (
	openingSentences = 5  // where one may stand in for a subject that names no kind
	leadSentences    = 12 // where one may add a kind to the subject's
	maxSentenceBytes = 1000
)

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}

// mail is the arguments of Fits. Its body is read only when needed.
type mail struct {
	lex            *lexicon
	writtenSubject string
	subject        string   // normalized
	headline       string   // the subject, normalized and without idioms and quotations
	attachments    []string // normalized
	documents      []string // the attachments that are not images: a logo's name says nothing of the mail
	body           string

	lead           []string // the first main sentences, without idioms
	firstStatement int      // its index in lead
	hasLead        bool
	normalizedBody string
}

func newMail(subject, body string, attachments []string) *mail {
	m := &mail{
		lex:            loadLexicon(),
		writtenSubject: chars.Head(subject, maxSentenceBytes),
		subject:        normalize(subject),
		body:           body,
	}
	if !vocabulary.IsIssueTitle(m.writtenSubject) {
		m.headline = m.lex.maskIdioms(normalize(withoutQuotations(m.writtenSubject)))
	}
	for _, name := range attachments {
		words := normalize(splitFilename(name))
		m.attachments = append(m.attachments, words)
		if !slices.Contains(imageExtensions, strings.ToLower(path.Ext(name))) {
			m.documents = append(m.documents, words)
		}
	}
	return m
}

// withoutQuotations drops what a subject only quotes, such as the title of a task.
func withoutQuotations(subject string) string {
	start := strings.IndexAny(subject, `"“„`)
	end := strings.LastIndexAny(subject, `"”“`)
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
		return f, !slices.ContainsFunc(k.unless, m.shows)
	}
	for _, name := range m.documents {
		if words := findAny(k.inFilename, name); words != nil {
			return finding{inAttachment, words}, true
		}
	}
	return finding{}, false
}

func (m *mail) shows(k *kind) bool {
	_, found := m.evidence(k)
	return found
}

// evidence looks for a kind in the subject, and then in the lead. A sentence counts only if it agrees with the kinds
// that the mail has announced before it.
func (m *mail) evidence(k *kind) (finding, bool) {
	if words := findAny(k.inSubject, m.headline); words != nil {
		return finding{inSubject, words}, true
	}
	for i, sentence := range m.leadSentences() {
		words := findAny(k.inBody, sentence)
		if words == nil {
			continue
		}
		if k.needsAction && !m.offersAction(sentence) {
			continue
		}
		announced := m.announced(m.lead[:min(i, openingSentences)])
		if len(announced) == 0 {
			return finding{inBody, words}, i < openingSentences && (k.mayComeLate || !m.isSideRemark(i, k))
		}
		return finding{inBody, words}, k.mayFollow(announced)
	}
	return finding{}, false
}

// isSideRemark reports whether the mail has another topic by this sentence of the lead: a statement came before it,
// and the subject has a topic of its own and lacks the kind's main word, in any language.
func (m *mail) isSideRemark(sentence int, k *kind) bool {
	sharesWord := func(p pattern) bool { return p[0].in(m.headline) && p.find(m.lead[sentence]) != nil }
	return sentence > m.firstStatement && !slices.ContainsFunc(k.inBody, sharesWord) && m.lex.hasTopic(m.writtenSubject)
}

// announced returns the kinds that the subject names or, failing that, the first sentence that names any.
func (m *mail) announced(sentences []string) []*kind {
	kinds := m.lex.definiteKinds(func(k *kind) bool { return findAny(k.inSubject, m.headline) != nil })
	for _, sentence := range sentences {
		if len(kinds) > 0 {
			break
		}
		kinds = m.lex.definiteKinds(func(k *kind) bool { return findAny(k.inBody, sentence) != nil })
	}
	return kinds
}

func (m *mail) leadSentences() []string {
	if m.hasLead {
		return m.lead
	}
	m.hasLead = true
	for sentence, afterStatement := range m.lex.mainSentences(m.body) {
		if !afterStatement {
			m.firstStatement = len(m.lead)
		}
		m.lead = append(m.lead, m.lex.maskIdioms(clip(sentence)))
		if len(m.lead) == leadSentences {
			break
		}
	}
	return m.lead
}

// clip bounds the work that one endless sentence can cause.
func clip(normalized string) string {
	if len(normalized) <= maxSentenceBytes {
		return normalized
	}
	return normalized[:maxSentenceBytes] + removedMark + " "
}

// findWord looks for a word of the description. Asides and the footer count only if anywhere is set.
func (m *mail) findWord(word string, anywhere bool) (section, bool) {
	if hasWord(m.subject, word) {
		return inSubject, true
	}
	if slices.ContainsFunc(m.attachments, func(name string) bool { return hasWord(name, word) }) {
		return inAttachment, true
	}
	if m.normalizedBody == "" {
		m.normalizedBody = normalize(m.body)
	}
	if !hasWord(m.normalizedBody, word) {
		return inBody, false
	}
	isFooterWord := m.lex.footers.in(" " + word + " ") // such as "unsubscribe", which any footer has
	if anywhere && !isFooterWord {
		return inBody, true
	}
	for sentence := range m.lex.mainSentences(m.body) {
		if hasWord(sentence, word) {
			return inBody, true
		}
	}
	return inBody, false
}
