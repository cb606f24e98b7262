package page

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/cssparse"
)

// stylesheet maps simple selectors (".class", "#id", "tag.class") to their style.
type stylesheet map[string]style

// add reads the rules of a style element. It skips nested rules, and at-rules since those describe other screens.
func (sheet stylesheet) add(source string) {
	var selectors []string
	var block declarationBlock
	for item := range cssparse.Sheet(source) {
		switch {
		case item.InAtRule:
		case item.Kind == cssparse.Rule && item.Depth == 0:
			sheet.addRule(selectors, block.style())
			selectors = item.Selectors()
			block = declarationBlock{}
		case item.Kind == cssparse.Declaration && item.Depth == 1:
			block.add(item)
		}
	}
	sheet.addRule(selectors, block.style())
}

func (sheet stylesheet) addRule(selectors []string, s style) {
	if s == 0 {
		return
	}
	for _, selector := range selectors {
		if strings.ContainsAny(selector, ".#") {
			sheet[selector] = sheet[selector].with(s)
		}
	}
}

// lookup returns the style of the tag's classes (prefix ".") or id (prefix "#").
func (sheet stylesheet) lookup(tag, prefix, names string) style {
	var s style
	for name := range strings.FieldsSeq(names) {
		s = s.with(sheet[prefix+name])
		s = s.with(sheet[tag+prefix+name])
	}
	return s
}
