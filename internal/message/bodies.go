package message

import "strings"

// contents sorts a mail's leaves into bodies and attachments. A mail may have several bodies of a kind: Apple Mail
// splits one around each attachment, and mailing lists add a footer.
type contents struct {
	text, html  []*Part
	attachments []*Part
}

func (c *contents) add(p, parent *Part) {
	if len(p.Children) == 0 {
		c.addLeaf(p, parent)
		return
	}
	first := startPart(p)
	c.add(first, p)
	for _, child := range p.Children {
		if child != first {
			c.add(child, p)
		}
	}
}

func (c *contents) addLeaf(p, parent *Part) {
	body := c.isBody(p, parent)
	switch {
	case body && p.ContentType == textHTML:
		c.html = append(c.html, p)
	case body:
		c.text = append(c.text, p)
	}
	if !body || p.Filename != "" {
		c.attachments = append(c.attachments, p)
	}
}

// startPart returns the child to read first: the one that a multipart/related names (RFC 2387 section 3.2).
func startPart(p *Part) *Part {
	if start := bareID(p.media.param("start")); start != "" {
		for _, child := range p.Children {
			if child.ContentID == start {
				return child
			}
		}
	}
	return p.Children[0]
}

func (c *contents) isBody(p, parent *Part) bool {
	first := len(c.text)+len(c.html) == 0
	switch {
	case p.Disposition == "attachment":
		return false
	case p.isMultipart(): // it could not be split, so show it as it is
		return true
	case p.ContentType != textPlain && p.ContentType != textHTML:
		// RFC 2046 section 4.1.4: unknown text is read as plain text.
		isText := strings.HasPrefix(p.ContentType, "text/") && p.ContentType != "text/calendar"
		return isText && parent == nil && p.Filename == ""
	case first || parent.ContentType == "multipart/alternative":
		return true
	case parent.ContentType == "multipart/related" && p.ContentID != "":
		return false // a resource of the body
	case parent.ContentType == "multipart/report" && len(parent.Children) > 2 && p == parent.Children[2]:
		return false // RFC 6522 section 3: the returned mail
	}
	return p.Filename == ""
}
