package page

// style is a set of facts that CSS states about an element.
type style uint32

const (
	displayNone style = 1 << iota
	displayBlock
	displayInline
	outOfSight // it is transparent, clipped away or off the screen
	visibilityHidden
	visibilityVisible
	invisibleText // its text has no colour, or that of its background
	colouredText
	zeroSize // no height or no width
	overflowHidden
	hiddenInOutlook
	tinyFont
	readableFont
	emphasized
	struck
	filled // it has a background colour
	padded
	rounded
	buttonClass // its class calls it a button
	preformatted
)

// inherited is what an element passes on to its children.
const inherited = visibilityHidden | invisibleText | hiddenInOutlook | tinyFont |
	emphasized | struck | preformatted | buttonClass

// exclusiveStyles are the groups in which a later fact replaces an earlier one.
var exclusiveStyles = [...]style{
	displayNone | displayBlock | displayInline,
	visibilityHidden | visibilityVisible,
	invisibleText | colouredText,
	tinyFont | readableFont,
}

// with returns s overridden by later declarations.
func (s style) with(later style) style {
	for _, group := range exclusiveStyles {
		if later.has(group) {
			s &^= group
		}
	}
	return s | later
}

// has reports whether s has any of the facts.
func (s style) has(facts style) bool { return s&facts != 0 }

// removesElement reports whether the element is not shown, whatever its children say.
func (s style) removesElement() bool {
	return s.has(displayNone|outOfSight) || s.has(zeroSize) && s.has(overflowHidden)
}
