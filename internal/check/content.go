package check

import (
	"slices"
	"strings"
)

// checkWords looks for template syntax and placeholder values in all that a person may read.
func (c *checker) checkWords() {
	visible := c.Content.Visible()
	c.language = setting{german: usesNullForZero(c.Parsed.Subject, c.Parsed.Text, visible)}
	// Some mailers make the HTML by putting the whole text in a pre element.
	c.markup.samples = slices.DeleteFunc(c.markup.samples, func(sample string) bool { return len(sample) > len(visible)*4/5 })

	for h := range scan(c.Parsed.Subject, c.language) {
		if !isQuotedCode(h.spot) && !isInPassword(h.spot) {
			c.report(h, place{part: inSubject})
		}
	}
	for _, header := range []string{"From", "To", "Cc", "Reply-To"} {
		for h := range scan(c.Parsed.Get(header), c.language) {
			if !strings.HasPrefix(h.after, "@") || !strings.EqualFold(h.text, "null") { // null@ is a usual no-reply address
				c.report(h, inHeader(header))
			}
		}
	}
	for _, part := range c.Parsed.Attachments {
		for h := range scan(part.Filename, c.language) {
			if h.rule == unrenderedTemplate {
				c.report(h, place{part: "name of part " + part.ID})
			}
		}
	}
	c.checkText()
	c.checkHTML(visible)
}

// usesNullForZero reports whether the mail is in German, Norwegian or Estonian.
func usesNullForZero(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return hasOneOf(text[:min(len(text), 1000)], "und der das ist sie ihr ihre ihren dein deine für nicht wir bei zum auf jetzt og ikke deg teie")
	})
}

func (c *checker) checkText() {
	text, line, counted, fences := c.Parsed.Text, 1, 0, 0
	for h := range scan(text, c.language) {
		passed := text[counted:h.offset]
		line, fences, counted = line+strings.Count(passed, "\n"), fences+strings.Count(passed, "```"), h.offset
		isQuote := strings.HasPrefix(h.before, ">")
		if !isQuote && (fences%2 == 0 || isValueInCodeFont(h.spot)) && !c.isSample(h.spot) {
			c.report(h, place{inText, line})
		}
	}
}

func (c *checker) checkHTML(visible string) {
	for h := range scan(visible, c.language) {
		if !c.isSample(h.spot) {
			c.report(h, place{inHTML, c.markup.lineOf(h.spot)})
		}
	}
	hits := 0
	for _, p := range c.markup.passages {
		if p.inSample {
			continue
		}
		for h := range scan(p.text, c.language) {
			// What is shown was judged above, with the words around it.
			if hits++; hits <= maxHits && !strings.Contains(visible, h.line()) && !isQuotedCode(h.spot) {
				c.report(h, place{inHTML, p.line + strings.Count(p.text[:h.offset], "\n")})
			}
		}
	}
}

// lineOf finds a spot of the visible text in the source. Where tags split it, its start or the word before must do.
func (m *markup) lineOf(s spot) int {
	for _, piece := range []string{s.text, s.text[:2], lastWord(s.before)} {
		if line := m.lineWith(piece, s.line()); line > 0 && piece != "" {
			return line
		}
	}
	return 0
}

// lineWith prefers a passage that is part of the shown line.
func (m *markup) lineWith(piece, shown string) (line int) {
	for _, p := range m.passages {
		before, _, found := strings.Cut(p.text, piece)
		if !found {
			continue
		}
		text := oneLine(p.text)
		isSame := strings.Contains(shown, text) || strings.Contains(text, shown)
		if isSame || line == 0 {
			line = p.line + strings.Count(before, "\n")
		}
		if isSame {
			break
		}
	}
	return line
}

func (c *checker) report(h hit, at place) {
	found := oneLine(h.text)
	if h.text[0] == '.' || h.text[0] == '@' && h.rule == placeholderValue { // these patterns start in mid-word
		found = lastWord(h.before) + found
	}
	problem := map[string]string{
		unrenderedTemplate: "was not rendered", placeholderValue: "stands where a value belongs", brokenLink: "is a link with no host",
	}[h.rule]
	switch {
	case h.text == " ,":
		c.add(h.rule, h.severity, at, found, "The greeting in the %s has no name: %q.", at.part, h.line())
	case h.inLink:
		c.add(h.rule, h.severity, at, found, "%q %s in a URL of the %s: %q.", found, problem, at.part, h.line())
	case h.line() == found:
		c.add(h.rule, h.severity, at, found, "%q %s in the %s.", found, problem, at.part)
	default:
		c.add(h.rule, h.severity, at, found, "%q %s in the %s: %q.", found, problem, at.part, h.line())
	}
}
