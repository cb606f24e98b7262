package mailpit

import (
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/catcher-mail/catcher/internal/cid"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

// view serves /view/{id}.html, /view/{id}.txt and /view/{id}.
func (h *handlers) view(w http.ResponseWriter, r *http.Request) error {
	file := r.PathValue("file")
	switch path.Ext(file) {
	case ".html":
		return h.viewHTML(w, r, strings.TrimSuffix(file, ".html"))
	case ".txt":
		return h.viewText(w, r, strings.TrimSuffix(file, ".txt"))
	default:
		return h.redirectToInspector(w, r, file)
	}
}

// redirectToInspector stands in for the page that Mailpit shows to a person.
func (h *handlers) redirectToInspector(w http.ResponseWriter, r *http.Request, id string) error {
	m, err := h.find(r, id)
	if err != nil {
		return err
	}
	http.Redirect(w, r, h.options.BasePath+"/messages/"+m.ID, http.StatusFound)
	return nil
}

func (h *handlers) viewText(w http.ResponseWriter, r *http.Request, id string) error {
	m, err := h.openAndMarkRead(r, id)
	if err != nil {
		return err
	}
	untrusted.Text(w, m.Body.Text())
	return nil
}

func (h *handlers) viewHTML(w http.ResponseWriter, r *http.Request, id string) error {
	m, err := h.openAndMarkRead(r, id)
	if err != nil {
		return err
	}
	if m.Body.Parsed.HTML == "" {
		return problem.NotFound("no_html", "This message does not contain a HTML part")
	}
	partsPath := h.options.BasePath + "/api/v1/message/" + m.ID + "/part/"
	page := linkParts(m.Body.Parsed, partsPath)
	if r.URL.Query().Get("embed") == "1" {
		page = withLinksInNewTab(page)
	}
	page = untrusted.DisarmForBrowser(r, page)

	// The mail may load its own parts, and nothing else from catcher.
	partsSource := url.PathEscape(r.Host) + partsPath
	policy := strings.Replace(untrusted.Policy, "img-src ", "img-src "+partsSource+" ", 1)
	untrusted.Headers(w, "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	_, _ = io.WriteString(w, page) // fails only when the client has disconnected
	return nil
}

// linkParts returns the mail's HTML with each cid: URL replaced by the URL of its part.
func linkParts(mail *message.Parsed, partsPath string) string {
	parts := cid.NewIndex(mail)
	return cid.ReplaceAll(mail.HTML, func(link string) string {
		part := parts.Part(link)
		if part == nil {
			return link
		}
		return partsPath + part.ID
	})
}
