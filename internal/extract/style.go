package extract

import (
	"strconv"
	"strings"
)

// style is a set of facts that CSS states about an element.
type style uint32

const (
	displayNone style = 1 << iota
	displayBlock
	displayInline
	transparent
	invisible
	visible
	inkless // its text has no colour, or that of its background
	inked
	collapsed // no height or no width
	clipped
	outlookHidden
	tinyFont
	readableFont
	stressed
	struck
	filled // it has a background colour
	padded
	rounded
	buttonClass // its class calls it a button
	preformatted
)

// with returns s overridden by later declarations.
func (s style) with(later style) style {
	for _, exclusive := range [...]style{displayNone | displayBlock | displayInline, invisible | visible, inkless | inked, tinyFont | readableFont} {
		if later&exclusive != 0 {
			s &^= exclusive
		}
	}
	return s | later
}

func (s style) has(any style) bool { return s&any != 0 }

// removes reports whether the element is gone whatever its children say.
func (s style) removes() bool {
	return s.has(displayNone|transparent) || s.has(collapsed) && s.has(clipped)
}

func parseStyle(declarations string) style {
	var s style
	var ink, paper string
	for declaration := range strings.SplitSeq(strings.ToLower(declarations), ";") {
		if name, value, ok := strings.Cut(declaration, ":"); ok {
			value, _, _ = strings.Cut(value, "!")
			name, value = strings.TrimSpace(name), strings.TrimSpace(value)
			s = s.with(declared(name, value))
			switch name {
			case "color":
				ink = value
			case "background", "background-color":
				paper = value
			}
		}
	}
	if ink == paper && ink != "" && ink != "inherit" {
		s = s.with(inkless)
	}
	return s
}

func declared(name, value string) style {
	switch name {
	case "display":
		switch {
		case value == "none":
			return displayNone
		case strings.HasPrefix(value, "inline"):
			return displayInline
		}
		return displayBlock
	case "visibility":
		return when(value == "hidden" || value == "collapse", invisible) | when(value == "visible", visible)
	case "opacity":
		return when(pixels(value) == 0, transparent)
	case "left", "top", "text-indent":
		return when(pixels(value) <= -999, transparent)
	case "clip":
		return when(strings.Trim(value, "rect(01px, )") == "", transparent)
	case "height", "max-height", "width", "max-width":
		size := pixels(value)
		return when(size <= 1, collapsed) | when(size == 0 && name == "max-height", clipped)
	case "overflow", "overflow-y":
		return when(value == "hidden", clipped)
	case "mso-hide":
		return when(value == "all", outlookHidden)
	case "color":
		if value == "transparent" {
			return inkless
		}
		return inked
	case "font-size":
		size := pixels(value)
		return when(size <= 1, tinyFont) | when(size > 1, readableFont) | when(size >= 20, stressed)
	case "font":
		return readableFont
	case "font-weight":
		return when(value == "bold" || pixels(value) >= 600, stressed)
	case "font-family":
		return when(strings.HasSuffix(value, "monospace"), stressed)
	case "text-decoration", "text-decoration-line":
		return when(strings.Contains(value, "line-through"), struck)
	case "white-space":
		return when(strings.HasPrefix(value, "pre"), preformatted)
	case "background", "background-color":
		return when(isColoured(value), filled)
	case "padding":
		return when(pixels(value) != 0, padded)
	case "border-radius":
		return when(pixels(value) != 0, padded|rounded)
	}
	return 0
}

func when[T ~uint32 | ~uint64 | ~int](condition bool, value T) T {
	if condition {
		return value
	}
	return 0
}

func isColoured(background string) bool {
	switch background {
	case "", "none", "transparent", "inherit", "white", "#fff", "#ffffff":
		return false
	}
	return true
}

// pixels estimates a CSS length. A keyword counts as the usual size of text.
func pixels(value string) float64 {
	const usual = 16
	number := strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyz%")
	if number == "" {
		return usual
	}
	n, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return usual
	}
	switch value[len(number):] {
	case "em", "rem":
		return n * usual
	case "%":
		return n * usual / 100
	}
	return n
}
