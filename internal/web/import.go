package web

import (
	"net/http"
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
)

// mailFields tell a mail from another file. Any line with a colon reads as a field, so having one is not enough.
var mailFields = []string{"From", "To", "Cc", "Bcc", "Subject", "Message-ID", "MIME-Version", "Received"}

// importFile stores a file that a person chose. Unlike POST /v1/messages, it refuses what is not a mail.
func (h *handlers) importFile(w http.ResponseWriter, r *http.Request) error {
	if r.ContentLength == 0 {
		return problem.Invalid("empty_mail", "The file is empty.")
	}
	incoming, err := h.mails.Receive(r.Body)
	if err != nil {
		return err
	}
	defer incoming.Close()
	hasField := func(name string) bool { return len(incoming.Head.Values(name)) > 0 }
	if !slices.ContainsFunc(mailFields, hasField) {
		return problem.Invalid("not_a_mail", "It is not a mail: it does not start with headers such as From, To or Subject.")
	}
	session := message.Session{Via: "http", Protocol: message.ProtocolImport, Remote: r.RemoteAddr}
	stored, err := h.mails.Commit(incoming, message.Envelope{}, session)
	if err != nil {
		return err
	}
	return writeJSON(w, map[string]string{"id": stored.ID})
}
