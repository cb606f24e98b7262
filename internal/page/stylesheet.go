package page

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/cssparse"
)

// stylesheet maps simple selectors (".class", "#id", "tag.class") to their style.
type stylesheet map[string]style

// rule is the style of one simple selector.
type rule struct {
	selector string
	style    style
}

func (sheet stylesheet) add(rules []rule) {
	for _, r := range rules {
		if len(sheet) < maxSelectors {
			sheet[r.selector] = sheet[r.selector].with(r.style)
		}
	}
}

// parseRules reads a style element. It skips nested rules, and at-rules since those describe other screens.
func parseRules(source string) []rule {
	var rules []rule
	var selectors []string
	var block declarationBlock
	for item := range cssparse.Sheet(source) {
		switch {
		case item.InAtRule:
		case item.Kind == cssparse.Rule && item.Depth == 0:
			rules = appendRules(rules, selectors, block.style())
			selectors = item.Selectors()
			block = declarationBlock{}
		case item.Kind == cssparse.Declaration && item.Depth == 1:
			block.add(item)
		}
	}
	return appendRules(rules, selectors, block.style())
}

func appendRules(rules []rule, selectors []string, s style) []rule {
	if s == 0 {
		return rules
	}
	for _, selector := range selectors {
		if strings.ContainsAny(selector, ".#") && !strings.ContainsAny(selector, " >+~") {
			rules = append(rules, rule{selector, s})
		}
	}
	return rules
}

// lookup returns the style of the tag's classes (prefix ".") or id (prefix "#").
func (sheet stylesheet) lookup(tag, prefix, names string) style {
	var s style
	if len(sheet) == 0 {
		return s
	}
	for name := range strings.FieldsSeq(names) {
		s = s.with(sheet[prefix+name])
		s = s.with(sheet[tag+prefix+name])
	}
	return s
}
