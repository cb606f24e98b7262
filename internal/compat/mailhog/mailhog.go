// Package mailhog serves MailHog's API. DELETE /api/v1/messages, which Mailpit has too, is in that package.
package mailhog

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/internal/compat/legacy"
	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/relay"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

// Options are the handlers' settings.
type Options struct {
	StartedAs legacy.Program
	Relay     *relay.Relay // nil if there is none
}

type handlers struct {
	mails *mail.Service
	relay *relay.Relay
}

// Register adds the routes.
func Register(mux *http.ServeMux, services *service.Set, options Options) {
	h := &handlers{mails: services.Mail, relay: options.Relay}
	routes := map[string]wire.Handler{
		"GET /api/v2/messages":                                h.list,
		"GET /api/v2/messages/{$}":                            h.list,
		"GET /api/v2/search":                                  h.search,
		"GET /api/v2/websocket":                               h.events,
		"GET /api/v1/messages/{id}":                           h.message,
		"DELETE /api/v1/messages/{id}":                        h.delete,
		"GET /api/v1/messages/{id}/download":                  h.download,
		"GET /api/v1/messages/{id}/mime/part/{part}/download": h.part,
		"POST /api/v1/messages/{id}/release":                  h.release,
	}
	if options.StartedAs == legacy.MailHog {
		routes["GET /api/v1/messages"] = h.listV1 // otherwise it is Mailpit's route
	}
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				problem.Logged(services.Log, err).Write(w) // as JSON, since the npm package mailhog parses every response
			}
		})
	}
}

// item keeps the mail's memory reserved until ctx ends.
func (h *handlers) item(ctx context.Context, summary *message.Summary) (item, error) {
	m, err := h.mails.Load(ctx, summary, match.PartBody)
	if err != nil {
		return item{}, err
	}
	session, err := h.mails.Session(summary)
	if err != nil {
		return item{}, err
	}
	return newItem(m, session), nil
}

func (h *handlers) message(w http.ResponseWriter, r *http.Request) error {
	m, err := h.mails.Summary(r.PathValue("id"))
	if errors.Is(err, mail.ErrNotFound) {
		// Clients such as rpkamp/mailhog-client ignore the status, and look for MailHog's null.
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusNotFound)
		return wire.JSON(w, nil)
	}
	if err != nil {
		return err
	}
	found, err := h.item(r.Context(), m)
	if err != nil {
		return err
	}
	return wire.JSON(w, found)
}

func (h *handlers) delete(_ http.ResponseWriter, r *http.Request) error {
	m, err := h.mails.Summary(r.PathValue("id"))
	if err != nil {
		return err
	}
	_, err = h.mails.Delete([]string{m.ID}, "DELETE /api/v1/messages/{id}")
	return err
}

func (h *handlers) download(w http.ResponseWriter, r *http.Request) error {
	m, err := h.mails.Summary(r.PathValue("id"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", untrusted.Disposition("attachment", m.ID+".eml"))
	return wire.Source(w, h.mails, m, "message/rfc822")
}

func (h *handlers) part(w http.ResponseWriter, r *http.Request) error {
	m, err := h.mails.Read(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	parts := m.Body.Parsed.Root.Children
	n, err := strconv.Atoi(r.PathValue("part"))
	if err != nil || n < 0 || n >= len(parts) {
		return problem.NotFound("unknown_part",
			"Message %s has %d parts, counted from 0, and no part %.60q.", m.ID, len(parts), r.PathValue("part"))
	}
	untrusted.File(w, parts[n].ContentType, parts[n].Filename, parts[n].Bytes())
	return nil
}

// events sends each new mail as an item.
func (h *handlers) events(w http.ResponseWriter, r *http.Request) error {
	feed, err := h.mails.Follow(match.Filter{}, mail.FeedOptions{SkipPreview: true})
	if err != nil {
		return err
	}
	defer feed.Close()
	var arrived []event.Event
	release := func() {}
	defer func() { release() }()
	socket.Serve(w, r, func(ctx context.Context) ([]any, error) {
		release() // the last frame has been sent
		if len(arrived) == 0 {
			if arrived, err = feed.Next(ctx); err != nil {
				return nil, err
			}
		}
		m := arrived[0].Message
		arrived = arrived[1:]
		ctx, release = context.WithCancel(ctx)
		next, err := h.item(ctx, m)
		if errors.Is(err, mail.ErrNotFound) {
			return nil, nil
		}
		return []any{next}, err
	})
	return nil
}
