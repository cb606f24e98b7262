package web

import (
	"io"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/untrusted"
)

// remoteSources widens the policy of mail content to what a mail client loads once it is allowed to.
var remoteSources = strings.NewReplacer(
	"img-src ", "img-src http: https: ", "font-src ", "font-src http: https: ", "style-src ", "style-src http: https: ")

// clientDefaults gives unstyled mail the font that a mail client would. It comes last, so as not to hide a doctype.
const clientDefaults = "<style>:where(html){font-family:Arial,sans-serif}</style>"

// frame serves a mail's HTML as the reading pane shows it.
func (d *door) frame(w http.ResponseWriter, r *http.Request) error {
	m, err := d.box.Message(r.PathValue("id"))
	if err != nil {
		return err
	}
	untrusted.Headers(w, "text/html; charset=utf-8")
	if r.URL.Query().Has("remote") {
		w.Header().Set("Content-Security-Policy", remoteSources.Replace(untrusted.Policy))
	}
	_, _ = io.WriteString(w, forFrame(m.Parsed())+clientDefaults) // fails only when the browser has gone
	return nil
}
