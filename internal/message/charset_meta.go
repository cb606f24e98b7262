package message

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// maxMetaOffset is how far into an HTML document a meta tag is looked for.
const maxMetaOffset = 4096

// metaCharset returns the charset that a meta tag near the start of an HTML document declares, or "".
func metaCharset(document []byte) string {
	start := document[:min(len(document), maxMetaOffset)]
	tokens := html.NewTokenizer(bytes.NewReader(start))
	for tokens.Next() != html.ErrorToken {
		if name, _ := tokens.TagName(); string(name) != "meta" {
			continue
		}
		tag := strings.ToLower(string(tokens.Raw()))
		_, declared, found := strings.Cut(tag, "charset=")
		name := charsetName(declared)
		// A tag that could be read as ASCII is not in UTF-16, whatever it says.
		isUTF16 := strings.HasPrefix(name, "utf-16") || name == "unicode"
		if found && !isUTF16 {
			return name
		}
	}
	return ""
}
