package web

import (
	"net/http"

	"github.com/catcher-mail/catcher/internal/attachment"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

// These routes differ from the JSON API's in that they also reach into attached mail.

// part lets the browser show an image or a PDF. Any other part is a download.
func (h *handlers) part(w http.ResponseWriter, r *http.Request) error {
	mail, _, err := h.readMail(r)
	if err != nil {
		return err
	}
	part := mail.Parsed.Part(r.PathValue("part"))
	if part == nil {
		return problem.NotFound("unknown_part", "This mail has no part %.60q.", r.PathValue("part"))
	}
	switch kind, mediaType := attachment.Detect(part); kind {
	case attachment.Image, attachment.PDF:
		untrusted.Inline(w, mediaType, attachment.Filename(part), part.Bytes())
	default:
		untrusted.File(w, part.ContentType, attachment.Filename(part), part.Bytes())
	}
	return nil
}

func (h *handlers) wholeText(w http.ResponseWriter, r *http.Request) error {
	mail, _, err := h.readMail(r)
	if err != nil {
		return err
	}
	untrusted.File(w, "text/plain", "body.txt", []byte(mail.Text()))
	return nil
}

func (h *handlers) wholeHTML(w http.ResponseWriter, r *http.Request) error {
	mail, _, err := h.readMail(r)
	if err != nil {
		return err
	}
	untrusted.File(w, "text/html", "body.html", []byte(mail.Parsed.HTML))
	return nil
}
