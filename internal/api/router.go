package api

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/catcher-mail/catcher/internal/problem"
)

// router registers handlers with huma, and turns their errors into problem responses.
type router struct {
	api huma.API
	log *slog.Logger
}

// operation describes a route. The pattern is "METHOD /path".
func operation(id, pattern, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, BodyReadTimeout: time.Minute}
}

type (
	noInput   = struct{}
	noContent = struct{}
)

type idInput struct {
	ID string `path:"id"`
}

// response is a status and a JSON body.
type response[T any] struct {
	Status int
	Body   T
}

func respond[T any](status int, body T) *response[T] {
	return &response[T]{Status: status, Body: body}
}

// route registers a JSON handler. statuses are those that it can respond with, the usual one first.
func route[In, Out any](r router, op huma.Operation, handle func(context.Context, *In) (*Out, error), statuses ...int) {
	op.DefaultStatus = statuses[0]
	huma.Register(r.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problem.Logged(r.log, err)
		}
		return out, nil
	})
	for _, status := range statuses[1:] {
		r.documentStatus(op, status)
	}
}

// documentStatus adds a status that has the same body as the default one. Only POST routes have several.
func (r router) documentStatus(op huma.Operation, status int) {
	responses := r.api.OpenAPI().Paths[op.Path].Post.Responses
	added := *responses[strconv.Itoa(op.DefaultStatus)]
	added.Description = http.StatusText(status)
	responses[strconv.Itoa(status)] = &added
}

// rawHandler writes its own response, or returns an error before it has written anything.
type rawHandler[In any] = func(http.ResponseWriter, *http.Request, *In) error

// rawRoute registers a handler that writes a response of the given media type.
func rawRoute[In any](r router, op huma.Operation, mediaType string, handle rawHandler[In]) {
	op.Responses = map[string]*huma.Response{
		"200": {Description: op.Summary, Content: map[string]*huma.MediaType{mediaType: {}}},
	}
	huma.Register(r.api, op, func(_ context.Context, in *In) (*huma.StreamResponse, error) {
		write := func(ctx huma.Context) {
			request, w := humago.Unwrap(ctx)
			if err := handle(w, request, in); err != nil {
				problem.Logged(r.log, err).Write(w)
			}
		}
		return &huma.StreamResponse{Body: write}, nil
	})
}
