package extract

import "strings"

// stylesheet maps simple selectors (".class", "#id", "tag.class") to their style.
type stylesheet map[string]style

// add reads the rules of a style element. It skips at-rules, since those describe other screens.
func (sheet stylesheet) add(css string) {
	css = withoutComments(css)
	depth, ruleStart, bodyStart := 0, 0, 0
	for i := range len(css) {
		switch c := css[i]; {
		case c == '{':
			if depth++; depth == 1 {
				bodyStart = i + 1
			}
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				sheet.addRule(strings.TrimSpace(css[ruleStart:bodyStart-1]), css[bodyStart:i])
				ruleStart = i + 1
			}
		case c == ';' && depth == 0:
			ruleStart = i + 1
		}
	}
}

func (sheet stylesheet) addRule(selectors, declarations string) {
	if strings.HasPrefix(selectors, "@") || !strings.ContainsAny(selectors, ".#") {
		return
	}
	s := parseStyle(declarations)
	if s == 0 {
		return
	}
	for selector := range strings.SplitSeq(selectors, ",") {
		selector = strings.TrimSpace(selector)
		sheet[selector] = sheet[selector].with(s)
	}
}

// lookup returns the style of the tag's classes (sign ".") or id (sign "#").
func (sheet stylesheet) lookup(tag, sign, names string) style {
	var s style
	for name := range strings.FieldsSeq(names) {
		s = s.with(sheet[sign+name]).with(sheet[tag+sign+name])
	}
	return s
}

func withoutComments(css string) string {
	for _, mark := range [...]string{"<!--", "-->"} {
		css = strings.ReplaceAll(css, mark, "")
	}
	var out strings.Builder
	for css != "" {
		before, rest, _ := strings.Cut(css, "/*")
		out.WriteString(before)
		_, css, _ = strings.Cut(rest, "*/")
	}
	return out.String()
}
