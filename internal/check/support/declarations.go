package support

import (
	"path"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// propertyGroups has the properties that caniemail tests under another name. The first pattern that fits counts.
var propertyGroups = []struct{ slug, patterns string }{
	{"css-border-radius-logical", "border-start-*-radius border-end-*-radius"},
	{"css-border-radius", "border-*-radius"},
	{"css-border-inline-block-individual", "border-inline-start* border-inline-end*"},
	{"css-border-inline-block-individual", "border-block-start* border-block-end*"},
	{"css-border-inline-block-longhand", "border-inline-* border-block-*"},
	{"css-border-inline-block", "border-inline border-block"},
	{"css-border-image", "border-image-*"},
	{"css-border", "border-*"},
	{"css-margin-block-start-end", "margin-block-*"},
	{"css-margin-inline-start-end", "margin-inline-*"},
	{"css-margin-inline-block", "margin-inline margin-block"},
	{"css-margin", "margin-*"},
	{"css-padding-block-start-end", "padding-block-*"},
	{"css-padding-inline-start-end", "padding-inline-*"},
	{"css-padding-inline-block", "padding-inline padding-block"},
	{"css-padding", "padding-*"},
	{"css-left-right-top-bottom", "left right top bottom"},
	{"css-gap", "row-gap column-gap"},
	{"css-column-layout-properties", "columns column-*"},
	{"css-block-inline-size", "block-size"},
	{"css-grid-template", "grid-template-*"},
	{"css-animation", "animation-*"},
	{"css-transition", "transition-*"},
	{"css-outline", "outline-*"},
	{"css-overflow", "overflow-?"},
	{"css-scroll-snap", "scroll-snap-*"},
}

// valueSlugs has the keywords and functions that caniemail tests.
var valueSlugs = map[string]string{
	"important":        "css-important",
	"initial":          "css-unit-initial",
	"var(":             "css-variables",
	"calc(":            "css-unit-calc",
	"rgb(":             "css-rgb",
	"rgba(":            "css-rgba",
	"light-dark(":      "css-function-light-dark",
	"clamp(":           "css-function-clamp",
	"min(":             "css-function-min",
	"max(":             "css-function-max",
	"linear-gradient(": "css-linear-gradient",
	"radial-gradient(": "css-radial-gradient",
	"conic-gradient(":  "css-conic-gradient",
	"lch(":             "css-modern-color",
	"oklch(":           "css-modern-color",
	"lab(":             "css-modern-color",
	"oklab(":           "css-modern-color",
	"fit-content":      "css-intrinsic-size",
	"min-content":      "css-intrinsic-size",
	"max-content":      "css-intrinsic-size",
	"system-ui":        systemFonts,
	"ui-serif":         systemFonts,
	"ui-sans-serif":    systemFonts,
	"ui-rounded":       systemFonts,
	"ui-monospace":     systemFonts,
}

const systemFonts = "css-sytem-ui" // caniemail's spelling

func propertySlug(name string) string {
	if slug := "css-" + name; isKnown(slug) {
		return slug
	}
	for _, group := range propertyGroups {
		for pattern := range strings.FieldsSeq(group.patterns) {
			if pattern[0] != name[0] {
				continue
			}
			if fits, _ := path.Match(pattern, name); fits { // the patterns are well formed
				return group.slug
			}
		}
	}
	return ""
}

func declarationSlugs(name string, values []css.Token) []string {
	slugs := []string{propertySlug(name)}
	for _, t := range values {
		switch t.TokenType {
		case css.PercentageToken:
			slugs = append(slugs, "css-unit-percent")
		case css.DimensionToken:
			slugs = append(slugs, "css-unit-"+strings.TrimLeft(lower(t), "+-.0123456789"))
		case css.URLToken:
			slugs = append(slugs, imageSlug(strings.Trim(string(t.Data[len("url("):]), `"') `)))
			if name == "background" {
				slugs = append(slugs, "css-background-image")
			}
		case css.IdentToken, css.FunctionToken:
			word := lower(t)
			displaySlug := "css-display-" + strings.TrimPrefix(word, "inline-")
			if name == "display" && isKnown(displaySlug) {
				slugs[0] = displaySlug
			} else if slug := valueSlugs[word]; slug != "" {
				slugs = append(slugs, slug)
			}
		}
	}
	return slugs
}
