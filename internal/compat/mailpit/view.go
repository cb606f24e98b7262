package mailpit

import (
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

// view serves {id}.html and {id}.txt. An ID alone is Mailpit's page for a person, and leads to ours.
func (d *door) view(w http.ResponseWriter, r *http.Request) error {
	file := r.PathValue("file")
	kind := path.Ext(file)
	if kind != ".html" && kind != ".txt" {
		m, err := d.find(r, file)
		if err == nil {
			http.Redirect(w, r, d.options.BasePath+"/messages/"+m.ID, http.StatusFound)
		}
		return err
	}
	m, err := d.read(r, strings.TrimSuffix(file, kind))
	switch {
	case err != nil:
		return err
	case kind == ".txt":
		untrusted.Text(w, m.Content().Text())
		return nil
	case m.Parsed().HTML == "":
		return refusal.NotFound("no_html", "This message does not contain a HTML part")
	}
	parts := d.options.BasePath + "/api/v1/message/" + m.ID + "/part/"
	untrusted.Headers(w, "text/html; charset=utf-8")
	// The mail may load its own parts, and nothing else of ours.
	w.Header().Set("Content-Security-Policy", strings.Replace(untrusted.Policy, "img-src ", "img-src "+url.PathEscape(r.Host)+parts+" ", 1))
	_, _ = io.WriteString(w, untrusted.ForReader(r, linkParts(m.Parsed(), parts))) // fails only when the caller has gone
	return nil
}

// cidURL finds a cid: URL (RFC 2392) in an attribute or in CSS.
var cidURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bcid:[^\s"'<>()]+`) })

// linkParts gives the HTML with each cid: URL that names a part pointed at that part.
func linkParts(parsed *message.Parsed, prefix string) string {
	parts := map[string]string{}
	for _, part := range parsed.Attachments {
		parts[part.ContentID], parts[url.PathEscape(part.ContentID)] = part.ID, part.ID
	}
	return cidURL().ReplaceAllStringFunc(parsed.HTML, func(link string) string {
		if id, ok := parts[link[len("cid:"):]]; ok {
			return prefix + id
		}
		return link
	})
}
