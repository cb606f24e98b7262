package check

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
)

// checkWords looks for template syntax and placeholder values in all that a person may read.
func (c *checker) checkWords() {
	visible := c.Content.Visible()
	c.textKind = textKind{nullIsZero: usesNullForZero(c.Parsed.Subject, c.Parsed.Text, visible)}
	// Some mailers make the HTML by putting the whole text in a pre element.
	isWholeText := func(sample string) bool { return len(sample) > len(visible)*4/5 }
	c.markup.samples = slices.DeleteFunc(c.markup.samples, isWholeText)

	c.checkHeaderWords()
	c.checkFilenames()
	c.checkText()
	c.checkVisibleHTML(visible)
	c.checkHiddenHTML(visible)
}

func usesNullForZero(texts ...string) bool {
	const bytesRead = 1000
	return slices.ContainsFunc(texts, func(text string) bool {
		return nullIsZeroWords.foundIn(chars.Head(text, bytesRead))
	})
}

func (c *checker) checkHeaderWords() {
	for h := range scan(c.Parsed.Subject, c.textKind) {
		if !h.isQuotedCode() && !h.isInPassword() {
			c.report(h, location{part: inSubject})
		}
	}
	for _, header := range []string{"From", "To", "Cc", "Reply-To"} {
		for h := range scan(c.Parsed.Get(header), c.textKind) {
			isNoReplyAddress := strings.EqualFold(h.text, "null") && h.precedes("@")
			if !isNoReplyAddress {
				c.report(h, inHeader(header))
			}
		}
	}
}

func (c *checker) checkFilenames() {
	for _, part := range c.Parsed.Attachments {
		for h := range scan(part.Filename, c.textKind) {
			if h.rule == unrenderedTemplate {
				c.report(h, location{part: "name of part " + part.ID})
			}
		}
	}
}

func (c *checker) checkText() {
	text := c.Parsed.Text
	line := 1
	codeFences := 0
	counted := 0
	for h := range scan(text, c.textKind) {
		line += strings.Count(text[counted:h.offset], "\n")
		codeFences += strings.Count(text[counted:h.offset], "```")
		counted = h.offset

		isQuote := strings.HasPrefix(h.before, ">")
		isFencedSample := codeFences%2 == 1 && !h.isValueInCodeFont()
		if !isQuote && !isFencedSample && !c.isSample(h.match) {
			c.report(h, location{inText, line})
		}
	}
}

func (c *checker) checkVisibleHTML(visible string) {
	for h := range scan(visible, c.textKind) {
		if !c.isSample(h.match) {
			c.report(h, location{inHTML, c.markup.lineOf(h.match)})
		}
	}
}

// checkHiddenHTML checks preview text, titles and alt text.
func (c *checker) checkHiddenHTML(visible string) {
	hits := 0
	for _, run := range c.markup.textRuns {
		if run.isInSample {
			continue
		}
		for h := range scan(run.text, c.textKind) {
			hits++
			if hits > maxHits {
				return
			}
			isVisible := strings.Contains(visible, h.line()) // so it was judged with the words around it
			if !isVisible && !h.isQuotedCode() {
				line := run.line + strings.Count(run.text[:h.offset], "\n")
				c.report(h, location{inHTML, line})
			}
		}
	}
}

var problemsByRule = map[string]string{
	unrenderedTemplate: "was not rendered",
	placeholderValue:   "stands where a value belongs",
	brokenLink:         "is a link with no host",
}

func (c *checker) report(h hit, at location) {
	found := chars.OneLine(h.text)
	startsInMidWord := h.text[0] == '.' || h.text[0] == '@' && h.rule == placeholderValue
	if startsInMidWord {
		found = lastWord(h.before) + found
	}
	problem := problemsByRule[h.rule]
	switch {
	case h.text == emptyName:
		c.add(h.rule, h.severity, at, found, "The greeting in the %s has no name: %q.", at.part, h.line())
	case h.isURL:
		c.add(h.rule, h.severity, at, found, "%q %s in a URL of the %s: %q.", found, problem, at.part, h.line())
	case h.line() == found:
		c.add(h.rule, h.severity, at, found, "%q %s in the %s.", found, problem, at.part)
	default:
		c.add(h.rule, h.severity, at, found, "%q %s in the %s: %q.", found, problem, at.part, h.line())
	}
}
