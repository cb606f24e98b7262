package check

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/cid"
)

func (c *checker) checkImages() {
	parts := cid.NewIndex(c.Parsed)
	for _, img := range c.markup.images {
		c.checkImageSource(img, parts)
		if img.needsAlt {
			c.reportMissingAlt(img)
		}
	}
}

func (c *checker) checkImageSource(img image, parts cid.Index) {
	at := location{inHTML, img.line}
	switch {
	case img.src == "":
		c.add(brokenLink, Warning, at, at.String(), "An image has no src.")
	case parts.Part(img.src) != nil:
		// The mail has the image.
	case cid.IsURL(img.src):
		c.add(missingCID, Error, at, img.src, "The image %.120q is not in the mail: no part has that Content-ID.", img.src)
	default:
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
