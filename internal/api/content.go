package api

import (
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/internal/attachment"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/untrusted"
	"github.com/catcher-mail/catcher/internal/view"
)

// contentHandlers serve a mail's bodies, parts and raw bytes.
type contentHandlers struct {
	mails *mail.Service
}

func (h contentHandlers) register(r router) {
	op := operation("getText", "GET /v1/messages/{id}/text", "Get the text body, converted from the HTML if there is none")
	rawRoute(r, op, "text/plain", h.text)

	op = operation("getHTML", "GET /v1/messages/{id}/html", "Get the HTML body, sandboxed")
	rawRoute(r, op, "text/html", h.html)

	op = operation("getSummary", "GET /v1/messages/{id}/summary",
		"Get a short text view: subject, sender, times, code, links and attachments")
	rawRoute(r, op, "text/plain", h.summary)

	op = operation("getRaw", "GET /v1/messages/{id}/raw", "Get the bytes as they were received")
	rawRoute(r, op, "message/rfc822", h.raw)

	op = operation("getPart", "GET /v1/messages/{id}/parts/{part}", "Get the decoded bytes of one part")
	rawRoute(r, op, "application/octet-stream", h.part)
}

func (h contentHandlers) text(w http.ResponseWriter, r *http.Request, in *idInput) error {
	m, err := h.mails.Read(r.Context(), in.ID)
	if err != nil {
		return err
	}
	untrusted.Text(w, m.Body.Text())
	return nil
}

func (h contentHandlers) html(w http.ResponseWriter, r *http.Request, in *idInput) error {
	m, err := h.mails.Read(r.Context(), in.ID)
	if err != nil {
		return err
	}
	untrusted.HTML(w, r, m.Body.Parsed.HTML)
	return nil
}

func (h contentHandlers) summary(w http.ResponseWriter, r *http.Request, in *idInput) error {
	m, err := h.mails.Read(r.Context(), in.ID)
	if err != nil {
		return err
	}
	untrusted.Text(w, view.Overview(m))
	return nil
}

func (h contentHandlers) raw(w http.ResponseWriter, _ *http.Request, in *idInput) error {
	m, err := h.mails.Summary(in.ID)
	if err != nil {
		return err
	}
	untrusted.Headers(w, "message/rfc822")
	w.Header().Set("Content-Disposition", untrusted.Disposition("attachment", m.ID+".eml"))
	w.Header().Set("Content-Length", strconv.FormatInt(m.Size, 10))
	if err := h.mails.WriteRaw(w, m); err != nil {
		// The status is already sent. Abort, so that the client does not take a truncated body for the mail.
		panic(http.ErrAbortHandler)
	}
	return nil
}

type partInput struct {
	ID   string `path:"id"`
	Part string `path:"part" doc:"The part's number, such as 2 or 1.2."`
}

func (h contentHandlers) part(w http.ResponseWriter, r *http.Request, in *partInput) error {
	m, err := h.mails.Read(r.Context(), in.ID)
	if err != nil {
		return err
	}
	part := m.Body.Parsed.Part(in.Part)
	if part == nil {
		return problem.NotFound("unknown_part",
			"Message %s has no part %.60q; each of its attachments has a url.", m.ID, in.Part)
	}
	untrusted.File(w, part.ContentType, attachment.Filename(part), part.Bytes())
	return nil
}
