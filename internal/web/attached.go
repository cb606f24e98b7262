package web

import (
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/attachment"
	"github.com/catcher-mail/catcher/internal/body"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/web/templates"
)

// maxAttachedDepth bounds the work of one request, since each level is parsed anew.
const maxAttachedDepth = 10

// readMail returns the stored mail that a request names or, with ?attached=, a mail inside it. That parameter lists
// part IDs from the outside in: 2/3 is part 3 of the mail that is part 2. attached is nil for the stored mail.
func (h *handlers) readMail(r *http.Request) (mail *body.Body, attached *templates.Attached, err error) {
	stored, err := h.mails.Open(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, nil, err
	}
	defer stored.Close()
	mail = stored.Body

	path := r.URL.Query().Get("attached")
	if path == "" {
		return mail, nil, nil
	}
	partIDs := strings.Split(path, "/")
	if len(partIDs) > maxAttachedDepth {
		return nil, nil, problem.Invalid("too_deep",
			"This mail is attached more than %d levels deep. Download it, and import the file.", maxAttachedDepth)
	}
	for i, id := range partIDs {
		part := mail.Parsed.Part(id)
		if part == nil || !attachment.IsMail(part) {
			return nil, nil, problem.NotFound("unknown_part", "Message %s has no attached mail %.60q.", stored.ID, path)
		}
		attached = &templates.Attached{
			Part:          part,
			ParentPath:    strings.Join(partIDs[:i], "/"),
			ParentSubject: mail.Parsed.Subject,
		}
		mail = body.Parse(part.Bytes())
	}
	return mail, attached, nil
}

// attachedSummary describes an attached mail. It keeps the stored mail's place in the list.
func attachedSummary(stored *message.Summary, mail *message.Parsed, part *message.Part) *message.Summary {
	return &message.Summary{
		Seq:      stored.Seq,
		ID:       stored.ID,
		Cursor:   stored.Cursor,
		Read:     stored.Read,
		Size:     int64(part.Size()),
		Envelope: mail.Envelope(""),
		Subject:  mail.Subject,
		From:     mail.From,
		To:       mail.To,
		Cc:       mail.Cc,
		ReplyTo:  mail.ReplyTo,
	}
}
