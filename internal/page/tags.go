package page

import "golang.org/x/net/html/atom"

// gap is the white space that separates an element from its neighbours. The widest one asked for wins.
type gap uint8

const (
	noGap gap = iota
	spaceGap
	cellGap
	lineGap
	paragraphGap
)

var gapText = [...]string{"", " ", "\t", "\n", "\n\n"}

func gapAround(tag atom.Atom) gap {
	switch tag {
	case atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Blockquote, atom.Pre, atom.Hr,
		atom.Ul, atom.Ol, atom.Dl:
		return paragraphGap
	case atom.Div, atom.Table, atom.Tr, atom.Li, atom.Dt, atom.Dd, atom.Center, atom.Section, atom.Article,
		atom.Header, atom.Footer, atom.Main, atom.Nav, atom.Aside, atom.Address, atom.Form, atom.Fieldset,
		atom.Legend, atom.Figure, atom.Figcaption, atom.Caption, atom.Details, atom.Summary, atom.Option:
		return lineGap
	case atom.Td, atom.Th:
		return cellGap
	case atom.Img, atom.Button, atom.Input:
		return spaceGap
	}
	return noGap
}

// defaultStyle is what a browser's own stylesheet says of the tag.
func defaultStyle(tag atom.Atom) style {
	switch tag {
	case atom.Title, atom.Style, atom.Script, atom.Template, atom.Iframe, atom.Noembed, atom.Noframes:
		return displayNone
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.B, atom.Strong, atom.Code, atom.Kbd, atom.Tt, atom.Samp,
		atom.Mark, atom.Big:
		return emphasized
	case atom.S, atom.Strike, atom.Del:
		return struck
	case atom.Pre, atom.Textarea:
		return preformatted
	}
	return 0
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// endsImplicitly reports whether starting next ends the open element (HTML section 13.1.2.4, optional tags).
func endsImplicitly(open, next atom.Atom) bool {
	switch open {
	case atom.P:
		return gapAround(next) >= cellGap
	case atom.Td, atom.Th:
		return next == atom.Td || next == atom.Th || next == atom.Tr
	case atom.Dt, atom.Dd:
		return next == atom.Dt || next == atom.Dd
	case atom.Tr, atom.Li, atom.Option:
		return next == open
	}
	return false
}
