package mailpit

import (
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// maxPageTags limits the tags listed with a page, since each plus address adds one. GET /api/v1/tags has them all.
const maxPageTags = 100

type address struct{ Name, Address string }

func addresses(list []message.Address) []address {
	out := make([]address, len(list))
	for i, a := range list {
		out[i] = address(a)
	}
	return out
}

// commonFields are the fields that a list entry and a full message share.
type commonFields struct {
	ID, MessageID        string
	From                 address
	To, Cc, Bcc, ReplyTo []address
	Subject, Username    string
	Tags                 []string
	Size                 int64
}

func commonFieldsOf(m *message.Summary) commonFields {
	fields := commonFields{
		ID:        m.ID,
		MessageID: wire.MessageID(m),
		Subject:   m.Subject,
		Username:  m.User,
		Tags:      sortedTags(m.Tags),
		Size:      m.Size,
		To:        addresses(m.To),
		Cc:        addresses(m.Cc),
		Bcc:       addresses(match.BlindCopies(m)),
		ReplyTo:   addresses(m.ReplyTo),
	}
	if m.From != nil {
		fields.From = address(*m.From)
	}
	return fields
}

type entry struct {
	commonFields
	Read        bool
	Created     string
	Attachments int
	Snippet     string
}

func entryOf(m *message.Summary) entry {
	return entry{
		commonFields: commonFieldsOf(m),
		Read:         m.Read,
		Created:      message.Time{Time: m.ReceivedAt}.String(),
		Attachments:  m.Preview.Attachments,
		Snippet:      m.Preview.Snippet,
	}
}

type page struct {
	Total         int64                   `json:"total"`
	Unread        int64                   `json:"unread"`
	Count         int                     `json:"count"`
	Matches       int64                   `json:"messages_count"`
	UnreadMatches int64                   `json:"messages_unread"`
	Start         int                     `json:"start"`
	Messages      jsonstream.List[entry]  `json:"messages"`
	Tags          jsonstream.List[string] `json:"tags"` // after Messages, whose tags it includes
}

func (h *handlers) list(w http.ResponseWriter, r *http.Request) error {
	return h.page(w, r, match.Filter{})
}

func (h *handlers) search(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	if strings.TrimSpace(query.Get("query")) == "" {
		return wire.BadRequest("Error: no search query")
	}
	filter, err := parseSearch(query.Get("query"), query.Get("tz"))
	if err != nil {
		return err
	}
	return h.page(w, r, filter)
}

func (h *handlers) page(w http.ResponseWriter, r *http.Request, filter match.Filter) error {
	if text := r.URL.Query().Get("before"); text != "" {
		before, err := parseDate(match.Word{Prefix: "before", Text: text}, "")
		if err != nil {
			return err
		}
		filter.Terms = append(filter.Terms, match.Not(match.ReceivedSince(before)))
	}
	paging := wire.Paging(r.URL.Query())
	found, err := h.mails.Stream(r.Context(), filter, paging)
	if err != nil {
		return err
	}
	tags, err := h.mails.TagNames(maxPageTags)
	if err != nil {
		return err
	}
	p := page{
		Count:         found.Length,
		Matches:       found.Matches,
		UnreadMatches: found.Unread,
		Start:         paging.Skip,
	}
	p.Total, p.Unread = h.mails.Counts()
	p.Messages = jsonstream.Map(found.Messages, func(m *message.Summary) entry {
		tags = append(tags, m.Tags...)
		return entryOf(m)
	})
	p.Tags = func(yield func(string, error) bool) {
		for _, tag := range sortedTags(tags) {
			if !yield(tag, nil) {
				return
			}
		}
	}
	return wire.JSON(w, p)
}
