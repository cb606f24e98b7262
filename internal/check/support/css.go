package support

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// Sheet notes the content of a style element, which begins on this line.
func (u *Usage) Sheet(sheet string, line int) {
	counted := 0
	readCSS(sheet, false, func(offset int, slugs []string) {
		offset = min(max(offset, counted), len(sheet))
		line, counted = line+strings.Count(sheet[counted:offset], "\n"), offset
		u.note(line, slugs...)
	})
}

func (u *Usage) style(declarations string, line int) {
	slugs, read := u.inline[declarations]
	if !read {
		readCSS(declarations, true, func(_ int, found []string) { slugs = append(slugs, found...) })
		u.inline[declarations] = slugs
	}
	u.note(line, slugs...)
}

// readCSS gives the slugs of each rule's head and of each declaration, with the offset of its end.
func readCSS(source string, inline bool, found func(offset int, slugs []string)) {
	parser := css.NewParser(parse.NewInputString(source), inline)
	depth := 0
	for {
		var slugs []string
		switch grammar, _, name := parser.Next(); grammar {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return
			}
		case css.CommentGrammar:
			slugs = []string{"css-comments"}
		case css.AtRuleGrammar, css.BeginAtRuleGrammar:
			slugs = atRuleSlugs(string(name[1:]), parser.Values())
		case css.BeginRulesetGrammar:
			slugs = selectorSlugs(parser.Values())
			if depth++; depth > 1 {
				slugs = append(slugs, "css-nesting")
			}
		case css.EndRulesetGrammar:
			depth--
		case css.CustomPropertyGrammar:
			slugs = []string{"css-variables"}
		case css.DeclarationGrammar:
			slugs = declarationSlugs(string(name), parser.Values())
		}
		found(parser.Offset(), slugs)
	}
}

func lower(t css.Token) string { return strings.ToLower(string(t.Data)) }

func atRuleSlugs(name string, prelude []css.Token) []string {
	slugs := []string{"css-at-" + name}
	for _, t := range prelude {
		switch word := lower(t); {
		case strings.HasSuffix(word, "device-pixel-ratio"):
			slugs = append(slugs, "css-at-media-device-pixel-ratio")
		case t.TokenType == css.IdentToken:
			slugs = append(slugs, "css-at-"+name+"-"+strings.TrimPrefix(word, "any-"))
		}
	}
	return slugs
}

var selectorKinds = map[string]string{
	".": "class", "[": "attribute", "*": "universal", ",": "grouping",
	" ": "descendant", ">": "child", "+": "adjacent-sibling", "~": "general-sibling",
}

func selectorSlugs(selector []css.Token) (slugs []string) {
	previous, classes, enclosed := " ", 0, 0
	for _, t := range selector {
		word := lower(t)
		switch {
		case enclosed > 0:
		case previous == ":" && word != ":":
			name := strings.TrimSuffix(word, "(")
			slugs = append(slugs, "css-pseudo-class-"+name, "css-pseudo-element-"+name)
		case t.TokenType == css.HashToken:
			slugs = append(slugs, "css-selector-id")
		case t.TokenType == css.IdentToken && previous != ".":
			slugs = append(slugs, "css-selector-type")
		case word == "." && classes > 0:
			slugs = append(slugs, "css-selector-chaining")
		case selectorKinds[word] != "":
			slugs = append(slugs, "css-selector-"+selectorKinds[word])
		}
		switch {
		case word == "[" || strings.HasSuffix(word, "("):
			enclosed++
		case word == "]" || word == ")":
			enclosed--
		case word == ".":
			classes++
		case strings.Contains(" ,>+~", word):
			classes = 0
		}
		previous = word
	}
	return slugs
}
