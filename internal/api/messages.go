package api

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/view"
)

// MessageList is a page of mail.
type MessageList struct {
	Messages []view.ListedMessage `json:"messages"`
	Cursor   string               `json:"cursor" doc:"Pass as after to get later mail, without gap or repeat."`
}

// Deletion says how much was deleted.
type Deletion struct {
	Deleted int `json:"deleted"`
}

// MessageChange changes only what it gives.
type MessageChange struct {
	Read *bool     `json:"read,omitempty"`
	Tags *[]string `json:"tags,omitempty" maxItems:"100" doc:"Replaces the mail's tags."`
}

// TagList is the tags in use.
type TagList struct {
	Tags []inbox.Tag `json:"tags"`
}

type byID struct {
	ID string `path:"id"`
}

func (d *door) messageRoutes() {
	route(d, operation("listMessages", "GET /v1/messages", "List mail: newest first or, with after, oldest first"), d.listMessages, http.StatusOK)
	route(d, operation("getMessage", "GET /v1/messages/{id}", "Get a whole mail"), d.getMessage, http.StatusOK)
	route(d, operation("changeMessage", "PATCH /v1/messages/{id}", "Mark a mail as read, or set its tags"), d.changeMessage, http.StatusOK)
	route(d, operation("deleteMessage", "DELETE /v1/messages/{id}", "Delete a mail"), d.deleteMessage, http.StatusNoContent)
	route(d, operation("deleteMessages", "DELETE /v1/messages", "Delete the mail that meets a filter"), d.deleteMessages, http.StatusOK)
	route(d, operation("listTags", "GET /v1/tags", "List the first 1,000 tags"), d.listTags, http.StatusOK)

	deliver := operation("deliverMessage", "POST /v1/messages", "Deliver a mail")
	deliver.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{"message/rfc822": {}}}
	route(d, deliver, d.deliverMessage, http.StatusCreated)
}

func (d *door) listMessages(ctx context.Context, in *struct {
	match.Spec
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"10000"`
	Before string `query:"before" doc:"Mail that came before this cursor. Give the last listed mail's to page back."`
	WaitMs int64  `query:"waitMs" minimum:"0" maximum:"600000" doc:"Hold an empty answer this long, until mail matches."`
},
) (*reply[MessageList], error) {
	filter, err := in.Filter()
	if err != nil {
		return nil, err
	}
	page, err := d.box.List(ctx, filter, inbox.ListOptions{
		Limit: in.Limit, Before: in.Before, Oldest: filter.After != "", Wait: time.Duration(in.WaitMs) * time.Millisecond,
	})
	list := MessageList{Messages: make([]view.ListedMessage, len(page.Messages)), Cursor: page.Cursor}
	for i, m := range page.Messages {
		list.Messages[i] = view.Listed(m)
	}
	return answer(http.StatusOK, list, err)
}

func (d *door) getMessage(_ context.Context, in *byID) (*reply[Message], error) {
	m, err := d.box.Message(in.ID)
	if err != nil {
		return nil, err
	}
	whole, err := d.whole(m)
	return answer(http.StatusOK, whole, err)
}

func (d *door) changeMessage(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Body MessageChange
},
) (*reply[Message], error) {
	if read := in.Body.Read; read != nil {
		if err := d.box.SetRead([]string{in.ID}, *read); err != nil {
			return nil, err
		}
	}
	if tags := in.Body.Tags; tags != nil {
		if err := d.box.Retag([]string{in.ID}, func([]string) []string { return *tags }); err != nil {
			return nil, err
		}
	}
	return d.getMessage(ctx, &byID{in.ID})
}

func (d *door) deleteMessage(_ context.Context, in *byID) (*struct{}, error) {
	if _, err := d.box.Summary(in.ID); err != nil {
		return nil, err
	}
	_, err := d.box.Delete([]string{in.ID}, "DELETE /v1/messages/{id}")
	return nil, err
}

func (d *door) deleteMessages(ctx context.Context, in *struct {
	match.Spec
	All bool `query:"all" doc:"Must be true where the filter is empty."`
},
) (*reply[Deletion], error) {
	filter, err := in.Filter()
	if err != nil {
		return nil, err
	}
	if filter.IsEmpty() && !in.All {
		return nil, refusal.Invalid("empty_filter", "The filter is empty. Give one in the query string or, to delete all mail, add all=true.")
	}
	ids, err := d.box.IDs(ctx, filter)
	if err != nil {
		return nil, err
	}
	deleted, err := d.box.Delete(ids, "DELETE /v1/messages")
	return answer(http.StatusOK, Deletion{deleted}, err)
}

func (d *door) listTags(context.Context, *struct{}) (*reply[TagList], error) {
	tags, err := d.box.Tags(1000)
	return answer(http.StatusOK, TagList{view.OrEmpty(tags)}, err)
}

// upload takes the body as a stream, so that a large mail waits on disk.
type upload struct {
	From string   `query:"from" doc:"The envelope sender; the From header's unless told."`
	To   []string `query:"to" doc:"The envelope recipients, separated by commas; those of To, Cc and Bcc unless told."`

	request huma.Context
}

func (u *upload) Resolve(ctx huma.Context) []error {
	u.request = ctx
	return nil
}

func (d *door) deliverMessage(ctx context.Context, in *upload) (*reply[Message], error) {
	if kind := in.request.Header("Content-Type"); strings.Contains(kind, "json") || strings.HasPrefix(kind, "multipart/form-data") {
		return nil, refusal.New(http.StatusUnsupportedMediaType, "not_a_mail", "Send the mail itself as the body, with Content-Type: message/rfc822.")
	}
	body := bufio.NewReader(in.request.BodyReader())
	if _, err := body.Peek(1); err != nil {
		return nil, refusal.Invalid("empty_mail", "The body is empty. Send the mail's bytes, as curl --data-binary @mail.eml does.")
	}
	envelope := message.Envelope{From: in.From}
	for _, to := range in.To {
		if strings.ContainsFunc(to+in.From, func(r rune) bool { return r < ' ' }) || strings.TrimSpace(to) == "" {
			return nil, refusal.Invalid("bad_address", "to %.200q or from %.200q is not an address.", to, in.From)
		}
		envelope.To = append(envelope.To, match.Unspaced(strings.TrimSpace(to)))
	}
	stored, err := d.box.Deliver(ctx, envelope, message.Session{Via: "http", Remote: in.request.RemoteAddr()}, body)
	if err != nil {
		return nil, err
	}
	whole, err := d.whole(d.box.Open(stored))
	return answer(http.StatusCreated, whole, err)
}
