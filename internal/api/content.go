package api

import (
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

func (d *door) contentRoutes() {
	body := func(id, name, summary, mediaType string, serve func(http.ResponseWriter, *http.Request, *match.Mail)) {
		stream(d, operation(id, "GET /v1/messages/{id}/"+name, summary), mediaType, func(w http.ResponseWriter, r *http.Request, in *byID) error {
			m, err := d.box.Message(in.ID)
			if err == nil {
				serve(w, r, m)
			}
			return err
		})
	}
	body("getText", "text", "Get the text body, made from the HTML if there is no other", "text/plain",
		func(w http.ResponseWriter, _ *http.Request, m *match.Mail) { untrusted.Text(w, m.Content().Text()) })
	body("getHTML", "html", "Get the HTML body, sandboxed", "text/html",
		func(w http.ResponseWriter, r *http.Request, m *match.Mail) { untrusted.HTML(w, r, m.Parsed().HTML) })
	body("getSummary", "summary", "Get a short text view: subject, sender, times, code, links and attachments", "text/plain",
		func(w http.ResponseWriter, _ *http.Request, m *match.Mail) { untrusted.Text(w, inbox.Overview(m)) })

	stream(d, operation("getRaw", "GET /v1/messages/{id}/raw", "Get the bytes as they were received"), "message/rfc822", d.getRaw)
	stream(d, operation("getPart", "GET /v1/messages/{id}/parts/{part}", "Get one part's own bytes"), "application/octet-stream", d.getPart)
}

func (d *door) getRaw(w http.ResponseWriter, _ *http.Request, in *byID) error {
	m, err := d.box.Summary(in.ID)
	if err != nil {
		return err
	}
	untrusted.Headers(w, "message/rfc822")
	w.Header().Set("Content-Disposition", untrusted.Disposition("attachment", m.ID+".eml"))
	w.Header().Set("Content-Length", strconv.FormatInt(m.Size, 10))
	if d.box.WriteRaw(w, m) != nil {
		panic(http.ErrAbortHandler) // too late for a refusal; a cut-off answer must not pass for the mail
	}
	return nil
}

func (d *door) getPart(w http.ResponseWriter, _ *http.Request, in *struct {
	ID   string `path:"id"`
	Part string `path:"part" doc:"The part's number, such as 2 or 1.2."`
},
) error {
	m, err := d.box.Message(in.ID)
	if err != nil {
		return err
	}
	part := m.Parsed().Part(in.Part)
	if part == nil {
		return refusal.NotFound("unknown_part", "Message %s has no part %.60q; each of its attachments has a url.", m.ID, in.Part)
	}
	untrusted.File(w, part.ContentType, part.Filename, part.Bytes())
	return nil
}
