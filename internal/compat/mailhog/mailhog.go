// Package mailhog serves MailHog's API. GET and DELETE /api/v1/messages, which Mailpit has too, are in that package.
package mailhog

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/event"
	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

const maxLimit = 250

type handlers struct {
	mails *mail.Service
}

// Register adds the routes.
func Register(mux *http.ServeMux, services *service.Set) {
	h := &handlers{mails: services.Mail}
	routes := map[string]wire.Handler{
		"GET /api/v2/messages":                                h.list,
		"GET /api/v2/search":                                  h.search,
		"GET /api/v2/websocket":                               h.events,
		"GET /api/v1/messages/{id}":                           h.message,
		"DELETE /api/v1/messages/{id}":                        h.delete,
		"GET /api/v1/messages/{id}/download":                  h.download,
		"GET /api/v1/messages/{id}/mime/part/{part}/download": h.part,
	}
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				problem.Logged(services.Log, err).Write(w) // as JSON, since the npm package mailhog parses every response
			}
		})
	}
}

func (h *handlers) list(w http.ResponseWriter, r *http.Request) error {
	return h.page(w, r, match.Filter{})
}

func (h *handlers) search(w http.ResponseWriter, r *http.Request) error {
	kinds := map[string]func(string) match.Term{
		"to":         match.EnvelopeOrTo.Includes,
		"from":       match.Sender.Includes,
		"containing": match.SourceIncludes,
	}
	query := r.URL.Query()
	newTerm := kinds[query.Get("kind")]
	text := query.Get("query")
	if newTerm == nil || text == "" {
		return wire.BadRequest("Pass a query, and a kind: to, from or containing.")
	}
	return h.page(w, r, match.Where(newTerm(text)))
}

type page struct {
	Total int64                 `json:"total"`
	Start int                   `json:"start"`
	Items jsonstream.List[item] `json:"items"`
	Count int                   `json:"count"` // after Items, which counts them as they are written
}

func (h *handlers) page(w http.ResponseWriter, r *http.Request, filter match.Filter) error {
	paging := wire.Paging(r.URL.Query())
	if paging.Limit == 0 {
		paging.Limit = wire.DefaultLimit
	}
	paging.Limit = min(paging.Limit, maxLimit)
	paging.SkipPreview = true
	found, err := h.mails.Stream(r.Context(), filter, paging)
	if err != nil {
		return err
	}
	answer := &page{Total: found.Matches, Start: paging.Skip}
	answer.Items = func(yield func(item, error) bool) {
		for m, err := range found.Messages {
			if err != nil {
				yield(item{}, err)
				return
			}
			goOn := true
			h.withItem(r.Context(), m, func(next item, err error) {
				answer.Count++
				goOn = yield(next, err)
			})
			if !goOn {
				return
			}
		}
	}
	return wire.JSON(w, answer)
}

// withItem holds one mail in memory while use runs. It skips a mail that has been deleted since it was listed.
func (h *handlers) withItem(ctx context.Context, m *message.Summary, use func(item, error)) {
	ctx, release := context.WithCancel(ctx)
	defer release()
	loaded, err := h.item(ctx, m)
	if !errors.Is(err, mail.ErrNotFound) {
		use(loaded, err)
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
