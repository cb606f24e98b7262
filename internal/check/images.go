package check

import (
	"strings"
)

func (c *checker) checkImages() {
	ids := map[string]bool{}
	for part := range c.Parsed.Root.All() {
		ids[part.ContentID] = part.ContentID != ""
		for _, h := range part.Headers {
			if strings.EqualFold(h.Name, "Content-Location") { // RFC 2557
				ids[h.Value] = true
			}
		}
	}
	for _, img := range c.markup.images {
		at := place{inHTML, img.line}
		switch id, isCID := contentID(img.src); {
		case isCID && !ids[id] && !ids[img.src[len("cid:"):]]:
			c.add(missingCID, Error, at, id, "The image %.120q is not in the mail: no part has that Content-ID.", img.src)
		case img.src == "":
			c.add(brokenLink, Warning, at, at.String(), "An image has no src.")
		case !isCID && !ids[img.src]:
			c.checkURL(img.src, "image", at)
		}
		if !img.needsAlt {
			continue
		}
		if img.anchor > 0 && strings.TrimSpace(c.markup.anchors[img.anchor-1].label) == "" {
			c.add(missingAlt, Warning, at, img.src, "The image %.120q has no alt text, and is all that its link shows.", img.src)
		} else {
			c.add(missingAlt, Info, at, img.src, `The image %.120q has no alt text. If it is only decoration, give it alt="".`, img.src)
		}
	}
}

// contentID reads a cid: URL, which is percent-encoded (RFC 2392 section 2).
func contentID(src string) (id string, isCID bool) {
	scheme, id, _ := strings.Cut(src, ":")
	return unescaped(id), strings.EqualFold(scheme, "cid") && len(src) > len(scheme)
}
