package about

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/chars"
	"github.com/catcher-mail/catcher/internal/vocabulary"
	"github.com/catcher-mail/catcher/internal/weburl"
)

// maxSentenceSearch bounds how many bytes of a body are read sentence by sentence.
const maxSentenceSearch = 256 << 10

// urlWord replaces each URL of a sentence.
const urlWord = " url "

var splitter = vocabulary.Splitter{IsWrapped: isWrapped}

// isWrapped reports whether the line break between the two texts only wraps a long sentence.
func isWrapped(before, after string) bool {
	const minWrappedLine = 40
	isLong := len(before) >= minWrappedLine && !strings.Contains(before[len(before)-minWrappedLine:], "\n")
	next := chars.First(strings.TrimLeft(after, " \t"))
	if unicode.In(next, unicode.Hebrew, unicode.Arabic, unicode.Devanagari) {
		// These scripts have no capitals to start a sentence with.
		return isLong && unicode.IsLetter(chars.Last(strings.TrimRight(before, " \r")))
	}
	return isLong && unicode.IsLower(next)
}

// mainSentences yields, normalized, what a body is there to say: no link, aside or footer. With each sentence comes
// whether a statement came before it.
func (lex *lexicon) mainSentences(body string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		afterStatement := false // Before the first statement, a question or an "if" is the mail's point.
		answersAside := false   // as in "Forgot your password? Reset it here."
		for written := range splitter.Sentences(chars.Head(body, maxSentenceSearch)) {
			sentence := normalize(withoutLinks(written))
			isFooter := lex.isFooter(written, sentence)
			switch {
			case afterStatement && (isFooter || lex.isSignOff(sentence)):
				return
			case sentence == " " || sentence == urlWord || lex.elsewhere.in(sentence):
				continue
			case answersAside:
				answersAside = false
			case isFooter || afterStatement && lex.asides.in(sentence):
				answersAside = isQuestion(written)
			default:
				if !yield(sentence, afterStatement) {
					return
				}
				afterStatement = afterStatement || lex.isStatement(written, sentence)
			}
		}
	}
}

// isStatement tells a sentence that says something from a logo's text, a greeting or a question.
func (lex *lexicon) isStatement(written, sentence string) bool {
	const maxGreetingWords = 6
	words := countWords(sentence) - strings.Count(sentence, urlWord)
	if isQuestion(written) || words <= maxGreetingWords && lex.greetings.in(sentence) {
		return false
	}
	return words >= 3 || words == 2 && strings.HasSuffix(written, ".")
}

// hasTopic reports whether a subject says more than "Action required" or "A message from Acme" do: it has a word
// that is not generic, other than one name.
func (lex *lexicon) hasTopic(subject string) bool {
	hasName := false
	for word := range strings.FieldsSeq(subject) {
		isGeneric := !strings.ContainsFunc(lex.generic.remove(normalize(word)), unicode.IsLetter)
		if isGeneric {
			continue
		}
		if hasName || !strings.ContainsFunc(word, unicode.IsUpper) {
			return true
		}
		hasName = true
	}
	return false
}

func isQuestion(written string) bool {
	return strings.HasSuffix(written, "?") || strings.HasSuffix(written, "？")
}

func (lex *lexicon) isFooter(written, sentence string) bool {
	return written == "--" || strings.Contains(written, "©") || lex.footers.in(sentence)
}

func (lex *lexicon) isSignOff(sentence string) bool {
	return slices.ContainsFunc(lex.signOffs, func(t term) bool { return t.search == sentence })
}

// countWords counts a word for every few characters of a script that has no spaces.
func countWords(normalized string) int {
	const charactersPerWord = 3
	count := 0
	for word := range strings.FieldsSeq(normalized) {
		count++
		if unicode.In(chars.First(word), unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			count += utf8.RuneCountInString(word) / charactersPerWord
		}
	}
	return count
}

// withoutLinks drops mail addresses and puts "url" for each URL, since nobody reads their words.
func withoutLinks(sentence string) string {
	if !strings.Contains(sentence, "://") && !strings.Contains(sentence, "@") {
		return sentence
	}
	var kept strings.Builder
	done := 0
	for match := range weburl.All(sentence) {
		kept.WriteString(sentence[done:match.Start])
		if strings.Contains(match.URL, "://") {
			kept.WriteString(urlWord)
		}
		done = match.End
	}
	kept.WriteString(sentence[done:])
	return strings.Join(slices.DeleteFunc(strings.Fields(kept.String()), isMailAddress), " ")
}

func isMailAddress(word string) bool {
	return strings.Contains(word, "@") && !strings.ContainsFunc(word, isUnspaced)
}
