package web

import (
	"io"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/untrusted"
)

// remoteSources widens the policy to what a mail client loads once the user allows remote content.
var remoteSources = strings.NewReplacer(
	"img-src ", "img-src http: https: ",
	"font-src ", "font-src http: https: ",
	"style-src ", "style-src http: https: ",
)

// clientDefaults sets the font that a mail client uses for unstyled mail. It comes last, since a doctype must be first.
const clientDefaults = "<style>:where(html){font-family:Arial,sans-serif}</style>"

// frame serves a mail's HTML as the reading pane shows it.
func (h *handlers) frame(w http.ResponseWriter, r *http.Request) error {
	mail, _, err := h.readMail(r)
	if err != nil {
		return err
	}
	untrusted.Headers(w, "text/html; charset=utf-8")
	if r.URL.Query().Has("remote") {
		w.Header().Set("Content-Security-Policy", remoteSources.Replace(untrusted.Policy))
	}
	_, _ = io.WriteString(w, forFrame(mail.Parsed)+clientDefaults) // fails only when the browser has disconnected
	return nil
}
