package imap

import (
	"sync"

	"github.com/emersion/go-imap/v2"

	"github.com/catcher-mail/catcher/internal/message"
)

// Parse bounds each message by itself. These bound the messages within messages; any further one is a plain file.
const (
	maxAttachedDepth = 10
	maxParts         = 5000
)

// mail is a mail being fetched. Its structure and its sections come from one tree, so they cannot disagree.
type mail struct {
	seq     int64
	content []byte
	root    func() *node
}

// node is a part, with any attached message opened.
type node struct {
	*message.Part
	head     *message.Head // of a message's root
	children []*node
	attached *node // the root of the message that this part holds
}

func newMail(seq int64, content []byte) *mail {
	return &mail{seq: seq, content: content, root: sync.OnceValue(func() *node { return new(tree).message(content, 0) })}
}

type tree struct{ parts int }

func (t *tree) message(content []byte, depth int) *node {
	parsed := message.Parse(content)
	root := t.part(parsed.Root, depth)
	root.head = new(parsed.Head)
	return root
}

func (t *tree) part(part *message.Part, depth int) *node {
	t.parts++
	n := &node{Part: part}
	for _, child := range part.Children {
		n.children = append(n.children, t.part(child, depth))
	}
	if part.ContentType == "message/rfc822" && depth < maxAttachedDepth && t.parts < maxParts {
		n.attached = t.message(part.Bytes(), depth+1)
	}
	return n
}

// numbered gives the parts 1, 2 and so on of a message. One that is no multipart is its own part 1.
func (n *node) numbered() []*node {
	if len(n.children) == 0 {
		return []*node{n}
	}
	return n.children
}

// find follows part numbers from a message's root (RFC 3501 section 6.4.5). It gives nil if there is no such part.
func (n *node) find(path []int) *node {
	parts := n.numbered()
	for _, number := range path {
		if number < 1 || number > len(parts) {
			return nil
		}
		n = parts[number-1]
		if parts = n.children; n.attached != nil {
			parts = n.attached.numbered()
		}
	}
	return n
}

// section gives the bytes that BODY[...]<...> names, and none for a part that is not there.
func (m *mail) section(section *imap.FetchItemBodySection) []byte {
	content := m.wholeSection(section)
	if partial := section.Partial; partial != nil {
		content = content[min(partial.Offset, int64(len(content))):]
		content = content[:min(partial.Size, int64(len(content)))]
	}
	return content
}

func (m *mail) wholeSection(section *imap.FetchItemBodySection) []byte {
	if len(section.Part) == 0 && section.Specifier == imap.PartSpecifierNone {
		return m.content
	}
	n := m.root().find(section.Part)
	switch {
	case n == nil:
		return nil
	case section.Specifier == imap.PartSpecifierNone:
		return n.Encoded()
	case section.Specifier == imap.PartSpecifierMIME:
		return n.RawHeader()
	case len(section.Part) > 0 && n.attached != nil:
		n = n.attached
	}
	switch {
	case section.Specifier == imap.PartSpecifierText:
		return n.Encoded()
	case len(section.HeaderFields) > 0:
		return message.OnlyFields(n.RawHeader(), section.HeaderFields...)
	case len(section.HeaderFieldsNot) > 0:
		return message.WithoutFields(n.RawHeader(), section.HeaderFieldsNot...)
	}
	return n.RawHeader()
}
