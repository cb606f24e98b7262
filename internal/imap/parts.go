package imap

import (
	"sync"

	"github.com/catcher-mail/catcher/internal/message"
)

// message.Parse limits each message by itself. These limit the messages attached to it; any further one is served as
// a plain file.
const (
	maxAttachedDepth = 10
	maxParts         = 5000
)

// fetchedMail is a mail being fetched. Its structure and its sections come from one tree, so they cannot disagree.
//
// The Extract functions of go-imap parse too strictly for this. They return no bytes for a mail that starts with an
// mbox "From " line, drop addresses that net/mail refuses, and describe a multipart that cannot be split as one
// with no parts, at which go-imap's writer panics.
type fetchedMail struct {
	seq     int64
	content []byte
	root    func() *node // parses on first use, since most clients fetch only the whole mail
}

// node is a part, with any attached message parsed.
type node struct {
	*message.Part
	head     *message.Head // set on a message's root
	children []*node
	attached *node // the root of the message that this part holds
}

func newFetchedMail(seq int64, content []byte) *fetchedMail {
	parse := func() *node {
		var builder treeBuilder
		return builder.messageNode(content, 0)
	}
	return &fetchedMail{seq: seq, content: content, root: sync.OnceValue(parse)}
}

// treeBuilder counts the parts of a mail and of the messages attached to it.
type treeBuilder struct{ parts int }

func (b *treeBuilder) messageNode(content []byte, depth int) *node {
	parsed := message.Parse(content)
	head := parsed.Head // a copy, so that the decoded bodies are not kept
	root := b.partNode(parsed.Root, depth)
	root.head = &head
	return root
}

func (b *treeBuilder) partNode(part *message.Part, depth int) *node {
	b.parts++
	n := &node{Part: part}
	for _, child := range part.Children {
		n.children = append(n.children, b.partNode(child, depth))
	}
	if part.ContentType == "message/rfc822" && depth < maxAttachedDepth && b.parts < maxParts {
		n.attached = b.messageNode(part.Bytes(), depth+1)
	}
	return n
}

// topLevelParts returns the parts 1, 2 and so on of a message. One that is not a multipart is its own part 1.
func (n *node) topLevelParts() []*node {
	if len(n.children) == 0 {
		return []*node{n}
	}
	return n.children
}

// find follows part numbers from a message's root (RFC 3501 section 6.4.5). It returns nil if there is no such part.
func (n *node) find(path []int) *node {
	found := n
	parts := n.topLevelParts()
	for _, number := range path {
		if number < 1 || number > len(parts) {
			return nil
		}
		found = parts[number-1]
		parts = found.children
		if found.attached != nil {
			parts = found.attached.topLevelParts()
		}
	}
	return found
}
