package about

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSentenceSearch bounds how many bytes of a body are read sentence by sentence.
const maxSentenceSearch = 256 << 10

// mainSentences yields, normalized, what a body is there to say: no link, aside or footer. With each sentence comes
// whether a statement came before it.
func (v *vocabulary) mainSentences(body string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		begun := false // whether the mail has said anything yet; before that, a question or an "if" is its point
		answer := false
		for written := range sentences(body[:min(len(body), maxSentenceSearch)]) {
			sentence := normalize(withoutLinks(written))
			switch {
			case begun && (v.isFooter(written, sentence) || v.isSignOff(sentence)):
				return
			case sentence == " " || sentence == " url " || v.elsewhere.in(sentence):
			case answer: // as in "Forgot your password? Reset it here."
				answer = false
			case begun && v.asides.in(sentence) || v.isFooter(written, sentence):
				answer = isQuestion(written)
			default:
				if !yield(sentence, begun) {
					return
				}
				begun = begun || v.isStatement(written, sentence)
			}
		}
	}
}

// isStatement tells a sentence that says something from a logo's text, a greeting or a question.
func (v *vocabulary) isStatement(written, sentence string) bool {
	words := countWords(sentence) - strings.Count(sentence, " url ")
	if isQuestion(written) || words <= 6 && v.greetings.in(sentence) {
		return false
	}
	return words >= 3 || words == 2 && strings.HasSuffix(written, ".")
}

// hasTopic reports whether a subject says more than "Action required" or "A message from Acme" do.
func (v *vocabulary) hasTopic(subject string) bool {
	names := 0
	for word := range strings.FieldsSeq(subject) {
		if !strings.ContainsFunc(v.bland.remove(normalize(word)), unicode.IsLetter) {
			continue
		}
		if names++; names > 1 || !strings.ContainsFunc(word, unicode.IsUpper) {
			return true
		}
	}
	return false
}

func isQuestion(written string) bool {
	return strings.HasSuffix(written, "?") || strings.HasSuffix(written, "？")
}

func (v *vocabulary) isFooter(written, sentence string) bool {
	return written == "--" || strings.Contains(written, "©") || v.footers.in(sentence)
}

func (v *vocabulary) isSignOff(sentence string) bool {
	return slices.ContainsFunc(v.signOffs, func(t term) bool { return t.search == sentence })
}

// countWords counts a word for every few characters of a script that has no spaces.
func countWords(normalized string) int {
	count := 0
	for word := range strings.FieldsSeq(normalized) {
		count++
		if r, _ := utf8.DecodeRuneInString(word); unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			count += utf8.RuneCountInString(word) / 3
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
	for word := range strings.FieldsSeq(sentence) {
		if before, _, isLink := strings.Cut(word, "://"); isLink {
			word = strings.TrimRightFunc(before, func(r rune) bool { return r < utf8.RuneSelf }) + " url"
		} else if strings.Contains(word, "@") && !strings.ContainsFunc(word, isJoined) {
			continue
		}
		kept.WriteString(word + " ")
	}
	return kept.String()
}

// sentences splits text at closing punctuation, and at each line break that does more than wrap a line.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, lineStart := 0, 0
		for i, r := range text {
			end := i + utf8.RuneLen(r)
			switch r {
			case '.', '!', '?':
				if end < len(text) && text[end] > ' ' {
					continue
				}
			case '\n':
				wrapped := isWrapped(text[lineStart:i], text[end:])
				if lineStart = end; wrapped {
					continue
				}
			case '。', '！', '？', '।', '؟':
			default:
				continue
			}
			if sentence := strings.TrimSpace(text[start:end]); sentence != "" && !yield(sentence) {
				return
			}
			start = end
		}
		if sentence := strings.TrimSpace(text[start:]); sentence != "" {
			yield(sentence)
		}
	}
}

func isWrapped(line, following string) bool {
	const shortestWrapped = 40
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(following, " \t"))
	return len(line) >= shortestWrapped && unicode.IsLower(next)
}
