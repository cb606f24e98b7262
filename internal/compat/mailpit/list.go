package mailpit

import (
	"errors"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// pageTags bounds the store's tags on a page, since each plus address makes one. GET tags has them all.
const pageTags = 100

type address struct{ Name, Address string }

func addresses(list []message.Address) []address {
	out := make([]address, len(list))
	for i, a := range list {
		out[i] = address(a)
	}
	return out
}

// heading is what a list entry and a whole message share.
type heading struct {
	ID, MessageID        string
	From                 address
	To, Cc, Bcc, ReplyTo []address
	Subject, Username    string
	Tags                 []string
	Size                 int64
}

func headingOf(m *message.Summary) heading {
	h := heading{
		ID: m.ID, MessageID: wire.MessageID(m), Subject: m.Subject, Username: m.User, Tags: sortedTags(m.Tags), Size: m.Size,
		To: addresses(m.To), Cc: addresses(m.Cc), Bcc: addresses(match.BlindCopies(m)), ReplyTo: addresses(m.ReplyTo),
	}
	if m.From != nil {
		h.From = address(*m.From)
	}
	return h
}

type entry struct {
	heading
	Read        bool
	Created     string
	Attachments int
	Snippet     string
}

func entryOf(m *message.Summary) entry {
	return entry{headingOf(m), m.Read, message.Time{Time: m.ReceivedAt}.String(), m.Digest.Attachments, m.Digest.Snippet}
}

type page struct {
	Total         int64    `json:"total"`
	Unread        int64    `json:"unread"`
	Count         int      `json:"count"`
	Matches       int64    `json:"messages_count"`
	UnreadMatches int64    `json:"messages_unread"`
	Start         int      `json:"start"`
	Tags          []string `json:"tags"`
	Messages      []entry  `json:"messages"`
}

func (d *door) list(w http.ResponseWriter, r *http.Request) error {
	return d.page(w, r, match.Filter{})
}

func (d *door) search(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	if strings.TrimSpace(query.Get("query")) == "" {
		return wire.BadRequest("Error: no search query")
	}
	filter, err := parseSearch(query.Get("query"), query.Get("tz"))
	if err != nil {
		return err
	}
	return d.page(w, r, filter)
}

func (d *door) page(w http.ResponseWriter, r *http.Request, filter match.Filter) error {
	paging := wire.Paging(r.URL.Query())
	found, err := d.box.Tally(r.Context(), filter, paging)
	if err != nil {
		return err
	}
	tags, err := d.box.TagNames(pageTags)
	if err != nil {
		return err
	}
	p := page{
		Count: len(found.Messages), Matches: found.Matches, UnreadMatches: found.Unread, Start: paging.Skip,
		Messages: make([]entry, len(found.Messages)),
	}
	p.Total, p.Unread = d.box.Counts()
	for i, m := range found.Messages {
		p.Messages[i], tags = entryOf(m), append(tags, m.Tags...)
	}
	p.Tags = sortedTags(tags)
	return wire.JSON(w, p)
}

// found gives the IDs for a search that changes mail. One such as "to:", from a variable that was not set, is refused.
func (d *door) found(r *http.Request, search string) ([]string, error) {
	filter, err := parseSearch(search, r.URL.Query().Get("tz"))
	if err != nil {
		return nil, err
	}
	if filter.IsEmpty() {
		return nil, wire.BadRequest("The search %.60q is empty and would take all mail, so nothing was changed.", search)
	}
	return d.box.IDs(r.Context(), filter)
}

func (d *door) setRead(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Read   bool
		IDs    []string
		Search string
	}
	err := readJSON(r, &body, false)
	switch {
	case err != nil:
	case len(body.IDs) > 0 && body.Search != "":
		err = wire.BadRequest("Give IDs or Search, not both.")
	case body.Search != "":
		body.IDs, err = d.found(r, body.Search)
	case len(body.IDs) == 0:
		body.IDs, err = d.box.IDs(r.Context(), match.Filter{})
	}
	if err != nil {
		return err
	}
	return done(w, d.box.SetRead(body.IDs, body.Read))
}

// deleteMessages is MailHog's route too. It answers with no body, since npm mailhog would parse "ok" as JSON.
func (d *door) deleteMessages(_ http.ResponseWriter, r *http.Request) error {
	const by = "DELETE /api/v1/messages"
	var body struct{ IDs []string }
	if err := readJSON(r, &body, true); err != nil && !errors.Is(err, errNoBody) {
		return err
	}
	if len(body.IDs) == 0 {
		return d.box.DeleteAll(r.Context(), by)
	}
	_, err := d.box.Delete(body.IDs, by)
	return err
}

func (d *door) deleteFound(w http.ResponseWriter, r *http.Request) error {
	ids, err := d.found(r, r.URL.Query().Get("query"))
	if err == nil {
		_, err = d.box.Delete(ids, "DELETE /api/v1/search")
	}
	return done(w, err)
}
