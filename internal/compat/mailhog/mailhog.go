// Package mailhog serves MailHog's API. GET and DELETE /api/v1/messages, which Mailpit has too, are in that package.
package mailhog

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/socket"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

const maxLimit = 250

type door struct{ box *inbox.Inbox }

// Register adds the routes.
func Register(mux *http.ServeMux, box *inbox.Inbox) {
	d := door{box}
	for pattern, handle := range map[string]wire.Handler{
		"GET /api/v2/messages":                                d.list,
		"GET /api/v2/search":                                  d.search,
		"GET /api/v2/websocket":                               d.events,
		"GET /api/v1/messages/{id}":                           d.message,
		"DELETE /api/v1/messages/{id}":                        d.delete,
		"GET /api/v1/messages/{id}/download":                  d.download,
		"GET /api/v1/messages/{id}/mime/part/{part}/download": d.part,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				box.Refusal(err).Write(w) // as JSON, which npm mailhog takes every answer to be
			}
		})
	}
}

func (d door) list(w http.ResponseWriter, r *http.Request) error { return d.page(w, r, match.Filter{}) }

func (d door) search(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	term := map[string]func(string) match.Term{
		"to": match.EnvelopeOrTo.Includes, "from": match.Sender.Includes, "containing": match.SourceIncludes,
	}[query.Get("kind")]
	if term == nil || query.Get("query") == "" {
		return wire.BadRequest("Give a query, and a kind: to, from or containing.")
	}
	return d.page(w, r, match.Where(term(query.Get("query"))))
}

func (d door) page(w http.ResponseWriter, r *http.Request, filter match.Filter) error {
	paging := wire.Paging(r.URL.Query())
	if paging.Limit == 0 {
		paging.Limit = wire.DefaultLimit
	}
	paging.Limit, paging.Bare = min(paging.Limit, maxLimit), true
	found, err := d.box.Tally(r.Context(), filter, paging)
	if err != nil {
		return err
	}
	items, err := d.items(found.Messages...)
	if err != nil {
		return err
	}
	return wire.JSON(w, map[string]any{"total": found.Matches, "count": len(items), "start": paging.Skip, "items": items})
}

// items leaves out mail that has been deleted since it was listed.
func (d door) items(listed ...*message.Summary) ([]any, error) {
	items := []any{}
	for _, m := range listed {
		next, err := d.item(m.ID)
		if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Status == http.StatusNotFound {
			continue
		} else if err != nil {
			return nil, err
		}
		items = append(items, next)
	}
	return items, nil
}

func (d door) item(id string) (item, error) {
	m, err := d.box.Message(id)
	if err != nil {
		return item{}, err
	}
	session, err := d.box.Session(m.Summary)
	return itemOf(m, session), err
}

func (d door) message(w http.ResponseWriter, r *http.Request) error {
	found, err := d.item(r.PathValue("id"))
	if err != nil {
		return err
	}
	return wire.JSON(w, found)
}

func (d door) delete(_ http.ResponseWriter, r *http.Request) error {
	m, err := d.box.Summary(r.PathValue("id"))
	if err == nil {
		_, err = d.box.Delete([]string{m.ID}, "DELETE /api/v1/messages/{id}")
	}
	return err
}

func (d door) download(w http.ResponseWriter, r *http.Request) error {
	m, err := d.box.Summary(r.PathValue("id"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", untrusted.Disposition("attachment", m.ID+".eml"))
	return wire.Source(w, d.box, m, "message/rfc822")
}

func (d door) part(w http.ResponseWriter, r *http.Request) error {
	m, err := d.box.Message(r.PathValue("id"))
	if err != nil {
		return err
	}
	parts := m.Parsed().Root.Children
	n, err := strconv.Atoi(r.PathValue("part"))
	if err != nil || n < 0 || n >= len(parts) {
		return refusal.NotFound("unknown_part", "Message %s has %d parts, counted from 0, and no part %.60q.", m.ID, len(parts), r.PathValue("part"))
	}
	untrusted.File(w, parts[n].ContentType, parts[n].Filename, parts[n].Bytes())
	return nil
}

// events sends each new mail as an item.
func (d door) events(w http.ResponseWriter, r *http.Request) error {
	feed, err := d.box.Follow(match.Filter{}, inbox.FeedOptions{Bare: true})
	if err != nil {
		return err
	}
	defer feed.Close()
	socket.Serve(w, r, func(ctx context.Context) ([]any, error) {
		events, err := feed.Next(ctx)
		if err != nil {
			return nil, err
		}
		arrived := make([]*message.Summary, len(events))
		for i, event := range events {
			arrived[i] = event.Message
		}
		return d.items(arrived...)
	})
	return nil
}
