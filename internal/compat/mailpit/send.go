package mailpit

import (
	"bytes"
	"net/http"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
)

// send is the only route whose errors are JSON.
func (h *handlers) send(w http.ResponseWriter, r *http.Request) error {
	stored, err := h.deliver(r)
	if err != nil {
		answer := problem.Logged(h.log, err)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(answer.Status)
		return wire.JSON(w, object{"Error": answer.Detail})
	}
	return wire.JSON(w, object{"ID": stored.ID})
}

func (h *handlers) deliver(r *http.Request) (*message.Summary, error) {
	var body draft
	if err := readJSON(r, &body, false); err != nil {
		return nil, err
	}
	mail, err := body.mail()
	if err != nil {
		return nil, err
	}
	raw, err := mail.Bytes()
	if err != nil {
		return nil, wire.BadRequest("The mail cannot be built: %v.", err)
	}
	user, _, _ := r.BasicAuth()
	session := message.Session{Via: "http", Protocol: message.ProtocolImport, Remote: r.RemoteAddr, User: user}
	return h.mails.Deliver(mail.Envelope(), session, bytes.NewReader(raw))
}
