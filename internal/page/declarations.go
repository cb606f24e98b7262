package page

import (
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/cssparse"
)

// Sizes in pixels.
const (
	usualFontSize = 16
	largeFontSize = 20
	tinySize      = 1
	offScreen     = -999
)

const boldFontWeight = 600

// declarationBlock adds up the declarations of one rule or style attribute.
type declarationBlock struct {
	declared           style
	colour, background string
}

func parseInlineStyle(source string) style {
	var block declarationBlock
	for item := range cssparse.Inline(source) {
		if item.Kind == cssparse.Declaration {
			block.add(item)
		}
	}
	return block.style()
}

func (b *declarationBlock) add(declaration cssparse.Item) {
	value := declaration.Value()
	b.declared = b.declared.with(declaredStyle(string(declaration.Name), value))
	switch string(declaration.Name) {
	case "color":
		b.colour = value
	case "background", "background-color":
		b.background = value
	}
}

func (b *declarationBlock) style() style {
	if b.colour == b.background && b.colour != "" && b.colour != "inherit" {
		return b.declared.with(invisibleText)
	}
	return b.declared
}

func declaredStyle(property, value string) style {
	switch property {
	case "display":
		return displayStyle(value)
	case "visibility":
		if value == "visible" {
			return visibilityVisible
		}
		return visibilityHidden.onlyIf(value == "hidden" || value == "collapse")
	case "opacity":
		return outOfSight.onlyIf(pixels(value) == 0)
	case "left", "top", "text-indent":
		return outOfSight.onlyIf(pixels(value) <= offScreen)
	case "clip":
		isEmptyRectangle := strings.Trim(value, "rect(01px, )") == ""
		return outOfSight.onlyIf(isEmptyRectangle)
	case "height", "max-height", "width", "max-width":
		size := pixels(value)
		if property == "max-height" && size == 0 {
			return zeroSize | overflowHidden
		}
		return zeroSize.onlyIf(size <= tinySize)
	case "overflow", "overflow-y":
		return overflowHidden.onlyIf(value == "hidden")
	case "mso-hide":
		return hiddenInOutlook.onlyIf(value == "all")
	case "color":
		if value == "transparent" {
			return invisibleText
		}
		return colouredText
	case "font-size":
		return fontSizeStyle(pixels(value))
	case "font":
		return readableFont
	case "font-weight":
		return emphasized.onlyIf(value == "bold" || pixels(value) >= boldFontWeight)
	case "font-family":
		return emphasized.onlyIf(strings.HasSuffix(value, "monospace"))
	case "text-decoration", "text-decoration-line":
		return struck.onlyIf(strings.Contains(value, "line-through"))
	case "white-space":
		return preformatted.onlyIf(strings.HasPrefix(value, "pre"))
	case "background", "background-color":
		return filled.onlyIf(isColoured(value))
	case "padding":
		return padded.onlyIf(pixels(value) != 0)
	case "border-radius":
		return (padded | rounded).onlyIf(pixels(value) != 0)
	}
	return 0
}

func (s style) onlyIf(condition bool) style {
	if condition {
		return s
	}
	return 0
}

func displayStyle(value string) style {
	switch {
	case value == "none":
		return displayNone
	case strings.HasPrefix(value, "inline"):
		return displayInline
	}
	return displayBlock
}

func fontSizeStyle(size float64) style {
	switch {
	case size <= tinySize:
		return tinyFont
	case size >= largeFontSize:
		return readableFont | emphasized
	}
	return readableFont
}

func isColoured(background string) bool {
	switch background {
	case "", "none", "transparent", "inherit", "white", "#fff", "#ffffff":
		return false
	}
	return true
}

// pixels estimates a CSS length. A keyword, or several lengths, count as the usual size of text.
func pixels(value string) float64 {
	number := strings.TrimRightFunc(value, func(r rune) bool { return 'a' <= r && r <= 'z' || r == '%' })
	if number == "" || strings.Contains(number, " ") {
		return usualFontSize
	}
	n, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return usualFontSize
	}
	switch unit := value[len(number):]; unit {
	case "em", "rem":
		return n * usualFontSize
	case "%":
		return n * usualFontSize / 100
	}
	return n
}
