package check

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/catcher-mail/catcher/internal/cssparse"
)

func lookUpAttribute(t html.Token, name string) (value string, found bool) {
	for _, a := range t.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val), true
		}
	}
	return "", false
}

func attribute(t html.Token, name string) string {
	value, _ := lookUpAttribute(t, name)
	return value
}

// isDecorative reports whether an image is a tracking pixel or a spacer, or is marked as meaning nothing.
func isDecorative(t html.Token) bool {
	for _, side := range []string{"width", "height"} {
		if size := strings.TrimSuffix(attribute(t, side), "px"); size == "0" || size == "1" {
			return true
		}
	}
	for item := range cssparse.Inline(attribute(t, "style")) {
		if item.Kind != cssparse.Declaration {
			continue
		}
		switch string(item.Name) + ":" + item.Value() {
		case "width:1px", "height:1px", "display:none":
			return true
		}
	}
	role := attribute(t, "role")
	return role == "presentation" || role == "none" || attribute(t, "aria-hidden") == "true"
}
