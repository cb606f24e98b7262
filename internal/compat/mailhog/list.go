package mailhog

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// MailHog's page sizes.
const (
	maxLimit = 250
	v1Limit  = 1000
)

func (h *handlers) list(w http.ResponseWriter, r *http.Request) error {
	return h.page(w, r, match.Filter{})
}

func (h *handlers) search(w http.ResponseWriter, r *http.Request) error {
	kinds := map[string]func(string) match.Term{
		"to":         match.EnvelopeOrTo.Includes,
		"from":       match.Sender.Includes,
		"containing": containing,
	}
	query := r.URL.Query()
	newTerm := kinds[query.Get("kind")]
	text := query.Get("query")
	if newTerm == nil || text == "" {
		return wire.BadRequest("Pass a query, and a kind: to, from or containing.")
	}
	return h.page(w, r, match.Where(newTerm(text)))
}

// containing also looks at the envelope sender, which MailHog stores as a Return-Path header.
func containing(text string) match.Term {
	inReturnPath := match.Is("returned to a matching address", func(m *match.Mail) bool {
		return strings.Contains(strings.ToLower("<"+m.Envelope.From+">"), strings.ToLower(text))
	})
	return match.Or(inReturnPath, match.SourceIncludes(text))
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
	items := iter.Seq2[item, error](h.items(r.Context(), found.Messages))
	answer.Items = jsonstream.Map(items, func(next item) item {
		answer.Count++
		return next
	})
	return wire.JSON(w, answer)
}

// listV1 answers with a bare array.
func (h *handlers) listV1(w http.ResponseWriter, r *http.Request) error {
	found, err := h.mails.Stream(r.Context(), match.Filter{}, mail.ListOptions{Limit: v1Limit, SkipPreview: true})
	if err != nil {
		return err
	}
	return wire.JSON(w, h.items(r.Context(), found.Messages))
}

// items loads each mail only when it is to be written.
func (h *handlers) items(ctx context.Context, mails iter.Seq2[*message.Summary, error]) jsonstream.List[item] {
	return func(yield func(item, error) bool) {
		for m, err := range mails {
			if err != nil {
				yield(item{}, err)
				return
			}
			goOn := true
			h.withItem(ctx, m, func(next item, err error) { goOn = yield(next, err) })
			if !goOn {
				return
			}
		}
	}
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
