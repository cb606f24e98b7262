package message

import "iter"

// Parsed is a whole mail. Nothing changes it after Parse, so goroutines may share it.
type Parsed struct {
	Head
	Text, HTML  string // the mail's own bodies; neither is made from the other
	Root        *Part
	Attachments []*Part // inline images, attached messages and calendar parts too
	Warnings    []string
}

// Parse reads what can be read of any mail, and names what is wrong with it in Warnings. Parts and bodies
// refer to raw, which must not change while they are in use.
func Parse(raw []byte) *Parsed {
	text := withLineFeeds(raw)
	block := readFields(text, maxMailFields)
	head := newHead(block.headers, headerCharset(text, block))

	var w warnings
	w.checkHeader(block)
	root := readTree(text, block, &w)
	w.checkParts(root)
	w.checkLines(raw, root)

	var found contents
	found.add(root, nil)
	bodies := bodyReader{bytesLeft: max(maxTextBytes, len(raw)), warnings: &w}
	plain := bodies.join(found.text)
	html := bodies.join(found.html)
	w.checkInlinePGP(plain)
	return &Parsed{
		Head:        head,
		Text:        plain,
		HTML:        html,
		Root:        root,
		Attachments: found.attachments,
		Warnings:    w,
	}
}

// Part returns the part with this ID, or nil.
func (p *Parsed) Part(id string) *Part {
	for part := range p.Root.All() {
		if part.ID == id {
			return part
		}
	}
	return nil
}

// All yields the part and then its descendants, in the order in which they were sent.
func (p *Part) All() iter.Seq[*Part] {
	return func(yield func(*Part) bool) { p.walk(yield) }
}

func (p *Part) walk(yield func(*Part) bool) bool {
	if !yield(p) {
		return false
	}
	for _, child := range p.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}
