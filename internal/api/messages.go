package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/view"
)

// maxTags is how many tags GET /v1/tags lists.
const maxTags = 1000

// MessageList is a page of mail.
type MessageList struct {
	Messages jsonstream.List[view.ListedMessage] `json:"messages"`
	Cursor   string                              `json:"cursor" doc:"Pass as after to get later mail, without gap or repeat."`
}

// Deletion says how much was deleted.
type Deletion struct {
	Deleted int `json:"deleted"`
}

// MessageChange changes only the fields that it has.
type MessageChange struct {
	Read *bool     `json:"read,omitempty"`
	Tags *[]string `json:"tags,omitempty" maxItems:"100" doc:"Replaces the mail's tags."`
}

// TagList is the tags in use.
type TagList struct {
	Tags []mail.Tag `json:"tags"`
}

type messageHandlers struct {
	mails    *mail.Service
	inboxes  *handoff.Inboxes
	basePath string
}

func (h messageHandlers) register(r router) {
	op := operation("listMessages", "GET /v1/messages", "List mail: newest first or, with after, oldest first")
	route(r, op, h.list, http.StatusOK)

	op = operation("getMessage", "GET /v1/messages/{id}", "Get a whole mail")
	route(r, op, h.get, http.StatusOK)

	op = operation("changeMessage", "PATCH /v1/messages/{id}", "Mark a mail as read, or set its tags")
	route(r, op, h.change, http.StatusOK)

	op = operation("deleteMessage", "DELETE /v1/messages/{id}", "Delete a mail")
	route(r, op, h.delete, http.StatusNoContent)

	op = operation("deleteMessages", "DELETE /v1/messages", "Delete the mail that matches a filter")
	route(r, op, h.deleteMatching, http.StatusOK)

	op = operation("listTags", "GET /v1/tags", "List the first 1,000 tags")
	route(r, op, h.listTags, http.StatusOK)

	op = operation("deliverMessage", "POST /v1/messages", "Deliver a mail")
	op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{"message/rfc822": {}}}
	route(r, op, h.deliver, http.StatusCreated)
}

type listMessagesInput struct {
	match.Spec
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"10000"`
	Before string `query:"before" doc:"Mail that arrived before this cursor. Pass the last listed mail's for the next page."`
	WaitMs int64  `query:"waitMs" minimum:"0" maximum:"600000" doc:"If no mail matches, wait this long for some."`
}

func (h messageHandlers) list(ctx context.Context, in *listMessagesInput) (*response[MessageList], error) {
	filter, err := in.Filter()
	if err != nil {
		return nil, err
	}
	wait := time.Duration(in.WaitMs) * time.Millisecond
	filter, done, err := h.inboxes.Use(filter, wait)
	if err != nil {
		return nil, err
	}
	defer done()
	page, err := h.mails.Stream(ctx, filter, mail.ListOptions{
		Limit:  in.Limit,
		Before: in.Before,
		Oldest: filter.After != "",
		Wait:   wait,
	})
	if err != nil {
		return nil, err
	}
	list := MessageList{Messages: jsonstream.Map(page.Messages, view.Listed), Cursor: page.Cursor}
	return respond(http.StatusOK, list), nil
}

func (h messageHandlers) get(ctx context.Context, in *idInput) (*response[Message], error) {
	m, err := h.mails.Read(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	full, err := h.fullMessage(m)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, full), nil
}

type changeMessageInput struct {
	ID   string `path:"id"`
	Body MessageChange
}

func (h messageHandlers) change(ctx context.Context, in *changeMessageInput) (*response[Message], error) {
	ids := []string{in.ID}
	if in.Body.Read != nil {
		if err := h.mails.SetRead(ids, *in.Body.Read); err != nil {
			return nil, err
		}
	}
	if in.Body.Tags != nil {
		replace := func([]string) []string { return *in.Body.Tags }
		if err := h.mails.Retag(ids, replace); err != nil {
			return nil, err
		}
	}
	return h.get(ctx, &idInput{ID: in.ID})
}

func (h messageHandlers) delete(_ context.Context, in *idInput) (*noContent, error) {
	if _, err := h.mails.Summary(in.ID); err != nil {
		return nil, err
	}
	_, err := h.mails.Delete([]string{in.ID}, "DELETE /v1/messages/{id}")
	return nil, err
}

type deleteMatchingInput struct {
	match.Spec
	All bool `query:"all" doc:"Must be true if the filter is empty."`
}

func (h messageHandlers) deleteMatching(ctx context.Context, in *deleteMatchingInput) (*response[Deletion], error) {
	filter, err := in.Filter()
	if err != nil {
		return nil, err
	}
	if filter.IsEmpty() && !in.All {
		return nil, problem.Invalid("empty_filter",
			"The filter is empty. Put one in the query string or, to delete all mail, add all=true.")
	}
	filter, done, err := h.inboxes.Use(filter, 0)
	if err != nil {
		return nil, err
	}
	defer done()
	deleted, err := h.mails.DeleteMatching(ctx, filter, "DELETE /v1/messages")
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, Deletion{Deleted: deleted}), nil
}

func (h messageHandlers) listTags(context.Context, *noInput) (*response[TagList], error) {
	tags, err := h.mails.Tags(maxTags)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, TagList{Tags: view.OrEmpty(tags)}), nil
}
