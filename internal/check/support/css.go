package support

import (
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/catcher-mail/catcher/internal/cssparse"
)

// AddSheet records the content of a style element, which begins on this line.
func (u *Usage) AddSheet(sheet string, line int) {
	counted := 0
	for item := range cssparse.Sheet(sheet) {
		end := min(max(item.End, counted), len(sheet))
		line += strings.Count(sheet[counted:end], "\n")
		counted = end
		u.record(line, itemSlugs(item)...)
	}
}

func (u *Usage) addInlineStyle(declarations string, line int) {
	slugs, known := u.inlineStyles[declarations]
	if !known {
		for item := range cssparse.Inline(declarations) {
			slugs = append(slugs, itemSlugs(item)...)
		}
		if u.inlineStyles == nil {
			u.inlineStyles = map[string][]string{}
		}
		u.inlineStyles[declarations] = slugs
	}
	u.record(line, slugs...)
}

func itemSlugs(item cssparse.Item) []string {
	switch item.Kind {
	case cssparse.Comment:
		return []string{"css-comments"}
	case cssparse.AtRule:
		return atRuleSlugs(string(item.Name), item.Tokens)
	case cssparse.Rule:
		slugs := selectorSlugs(item.Tokens)
		if item.Depth > 0 {
			slugs = append(slugs, "css-nesting")
		}
		return slugs
	case cssparse.CustomProperty:
		return []string{"css-variables"}
	case cssparse.Declaration:
		return declarationSlugs(string(item.Name), item.Tokens)
	}
	return nil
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

func selectorSlugs(selector []css.Token) []string {
	var slugs []string
	previous := " "
	classes := 0 // since the last combinator
	openBrackets := 0
	for _, t := range selector {
		word := lower(t)
		switch {
		case openBrackets > 0:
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
			openBrackets++
		case word == "]" || word == ")":
			openBrackets--
		case word == ".":
			classes++
		case strings.Contains(" ,>+~", word):
			classes = 0
		}
		previous = word
	}
	return slugs
}
