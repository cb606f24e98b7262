package message

import (
	"bytes"
	"strconv"
)

const (
	maxDepth = 50
	maxParts = 1000

	// enmime copies a multipart's body, so nested content is copied once for each level. All levels together may
	// copy maxCopies times the size of the mail, plus extraCopyBytes so that a small mail can reach maxDepth.
	maxCopies      = 8
	extraCopyBytes = 4 << 20
)

// treeReader builds a mail's tree of parts, one multipart at a time and within the limits.
type treeReader struct {
	partsLeft       int
	bytesLeft       int
	headerBytesLeft int
	warnings        *warnings
}

// readTree returns the root part of a mail whose header block has been read.
func readTree(raw []byte, block fieldBlock, w *warnings) *Part {
	root := newPart(raw, block)
	reader := treeReader{
		partsLeft:       maxParts,
		bytesLeft:       maxCopies*len(raw) + extraCopyBytes,
		headerBytesLeft: maxHeaderBytes,
		warnings:        w,
	}
	reader.addChildren(root, 0)
	root.ID = "1"
	if len(root.Children) > 0 {
		root.ID = "0"
	}
	return root
}

// addChildren gives a multipart its descendants. It leaves any other part as it is.
func (r *treeReader) addChildren(parent *Part, depth int) {
	boundary := parent.media.boundary()
	if boundary == "" || !r.maySplit(parent, depth) {
		return
	}
	r.bytesLeft -= len(parent.body)
	guarded := guardMultipart(parent.body, boundary)
	sources, err := split(guarded)
	if err != nil {
		r.warnings.add("The MIME structure could not be read: %v.", err)
		return
	}

	// The parts refer to the mail instead of enmime's copies, which would stay in memory for every level.
	for i, source := range sources {
		start := guarded.delimiters[i].end
		sources[i] = parent.body[start : start+len(source)]
	}

	for i, source := range sources {
		if r.headerBytesLeft <= 0 {
			r.warnings.add("The parts' headers have over %d MB; the other parts are only in the mail's source.",
				maxHeaderBytes>>20)
			return
		}
		if r.partsLeft == 0 {
			r.warnTooManyParts()
			return
		}
		r.partsLeft--
		child := readPart(source)
		r.headerBytesLeft -= len(child.header)
		if i < len(sources)-1 || guarded.closed {
			child.body = trimLineEnd(child.body, guarded.doubledCR)
		}
		parent.addChild(child)
		r.addChildren(child, depth+1)
	}

	switch {
	case guarded.truncated:
		r.warnTooManyParts()
	case len(sources) > 0 && !guarded.closed:
		r.warnings.add("A multipart has no closing boundary; the mail may have been cut short.")
	case guarded.partsAfterClose:
		r.warnings.add("A multipart has parts after its closing boundary; they are only in the mail's source.")
	}
}

// maySplit reports whether a multipart is within the limits on nesting, and adds a warning if it is not.
func (r *treeReader) maySplit(multipart *Part, depth int) bool {
	const shownAsSent = "deeper parts are shown as they were sent."
	switch {
	case depth >= maxDepth:
		r.warnings.add("The mail is nested more than %d MIME levels deep; %s", maxDepth, shownAsSent)
		return false
	case len(multipart.body) > r.bytesLeft:
		r.warnings.add("The mail is nested too deeply for its size; %s", shownAsSent)
		return false
	}
	return true
}

func (r *treeReader) warnTooManyParts() {
	r.warnings.add("The mail has more than %d MIME parts; the rest are only in its source.", maxParts)
}

// addChild appends a child and numbers it. The root has no ID yet, so its children are "1", "2" and so on.
func (p *Part) addChild(child *Part) {
	p.Children = append(p.Children, child)
	child.ID = strconv.Itoa(len(p.Children))
	if p.ID != "" {
		child.ID = p.ID + "." + child.ID
	}
	if p.ContentType == "multipart/digest" && child.media.name == "" {
		child.ContentType = "message/rfc822" // RFC 2046 section 5.1.5
	}
}

// trimLineEnd removes a body's last line end, which belongs to the delimiter after it (RFC 2046 section 5.1.1).
func trimLineEnd(body []byte, doubledCR bool) []byte {
	body = bytes.TrimSuffix(body, []byte("\n"))
	body = bytes.TrimSuffix(body, []byte("\r"))
	if doubledCR {
		body = bytes.TrimSuffix(body, []byte("\r"))
	}
	return body
}
