package message

import (
	"iter"
)

// Parsed is a whole mail. Nothing changes it after Parse, so goroutines may share it.
type Parsed struct {
	Head
	Text, HTML  string // the mail's own bodies; neither is made from the other
	Root        *Part
	Attachments []*Part // inline images, attached messages and calendar parts too
	Warnings    []string
}

// Parse reads what can be read of any mail, and names what is wrong with it in Warnings. The parts refer to raw,
// which must not change while they are in use.
func Parse(raw []byte) *Parsed {
	var w warnings
	sent := raw
	raw = withLineFeeds(raw)
	block := readFields(raw, maxMailFields)
	root := newPart(block.headers)
	root.ID, root.header, root.body = "1", raw[:block.bodyStart:block.bodyStart], raw[block.bodyStart:len(raw):len(raw)]
	w.checkHeader(block)
	if root.isMultipart() {
		readTree(raw, root, &w)
	}
	if len(root.Children) > 0 {
		root.ID = "0"
	}
	w.checkParts(root)
	w.checkLines(sent, root)

	var found contents
	found.add(root, nil)
	return &Parsed{
		Head:        newHead(block.headers, headerCharset(root)),
		Text:        joinBodies(found.text),
		HTML:        joinBodies(found.html),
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

// headerCharset returns the first charset that the mail declares.
func headerCharset(root *Part) string {
	for part := range root.All() {
		if part.Charset != "" {
			return part.Charset
		}
	}
	return ""
}
