package check

import "strings"

func (c *checker) checkImages() {
	embedded := c.embeddedNames()
	for _, img := range c.markup.images {
		c.checkImageSource(img, embedded)
		if img.needsAlt {
			c.reportMissingAlt(img)
		}
	}
}

// embeddedNames returns the names by which HTML can refer to a part of the mail.
func (c *checker) embeddedNames() map[string]bool {
	names := map[string]bool{}
	for part := range c.Parsed.Root.All() {
		if part.ContentID != "" {
			names[part.ContentID] = true
		}
		for _, h := range part.Headers {
			if strings.EqualFold(h.Name, "Content-Location") && h.Value != "" { // RFC 2557
				names[h.Value] = true
			}
		}
	}
	return names
}

func (c *checker) checkImageSource(img image, embedded map[string]bool) {
	at := location{inHTML, img.line}
	id, isCID := contentID(img.src)
	switch {
	case isCID && !embedded[id] && !embedded[img.src[len("cid:"):]]:
		c.add(missingCID, Error, at, id, "The image %.120q is not in the mail: no part has that Content-ID.", img.src)
	case img.src == "":
		c.add(brokenLink, Warning, at, at.String(), "An image has no src.")
	case !isCID && !embedded[img.src]:
		c.checkURL(img.src, "image", at)
	}
}

func (c *checker) reportMissingAlt(img image) {
	at := location{inHTML, img.line}
	if img.anchor != nil && strings.TrimSpace(img.anchor.label) == "" {
		c.add(missingAlt, Warning, at, img.src,
			"The image %.120q has no alt text, and is all that its link shows.", img.src)
		return
	}
	c.add(missingAlt, Info, at, img.src,
		`The image %.120q has no alt text. If it is only decoration, give it alt="".`, img.src)
}

// contentID reads a cid: URL, which is percent-encoded (RFC 2392 section 2).
func contentID(src string) (id string, isCID bool) {
	scheme, id, _ := strings.Cut(src, ":")
	return percentDecoded(id), strings.EqualFold(scheme, "cid") && len(src) > len(scheme)
}
