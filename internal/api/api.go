// Package api is the JSON door. Its OpenAPI document is made from the same typed handlers that serve it.
package api

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
)

// Options are the door's settings.
type Options struct {
	BasePath    string // "" or "/prefix": what the guard takes off each path, and we put on those that we give out
	Version     string
	Certificate []byte   // the TLS certificate of the SMTP ports as PEM, if they have one
	Release     Releaser // nil without a relay
}

// Paths are the patterns to mount the door on.
var Paths = []string{"/v1/", "/openapi.json"}

type door struct {
	box     *inbox.Inbox
	options Options
	api     huma.API
	mux     *http.ServeMux
}

// New makes the handler for Paths.
func New(box *inbox.Inbox, options Options) http.Handler {
	config := huma.DefaultConfig("catcher", options.Version)
	config.Info.Description = "A test gets the right mail, exactly once, with its code and link, or is told why not."
	config.Servers = []*huma.Server{{URL: options.BasePath + "/"}}
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil // these load from a CDN, or add $schema to bodies
	config.Formats = map[string]huma.Format{"application/json": jsonFormat(), "json": jsonFormat()}
	config.RejectUnknownQueryParameters = true
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[message.Time](), reflect.TypeFor[time.Time]())

	d := &door{box: box, options: options, mux: http.NewServeMux()}
	d.api = humago.New(d.mux, config)
	d.serverRoutes()
	d.messageRoutes()
	d.contentRoutes()
	d.eventRoutes()
	d.inboxRoutes()
	d.claimRoutes()
	d.runRoutes()
	d.faultRoutes()
	d.checkRoutes()
	d.releaseRoutes()
	d.mux.HandleFunc("/", d.noRoute)
	return d
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if refused := checkQuery(r.URL.RawQuery); refused != nil {
		refused.Write(w)
		return
	}
	if r.Method == http.MethodDelete && r.URL.Path == "/v1/messages" && r.ContentLength > int64(len("{}")) {
		refusal.Invalid("unexpected_body", "This route takes its filter in the query string; a body would be ignored.").Write(w)
		return
	}
	// curl -d and fetch label JSON as a form or as text unless told otherwise. Foreign pages are kept out by Origin.
	if kind := r.Header.Get("Content-Type"); strings.HasPrefix(kind, "application/x-www-form-urlencoded") || strings.HasPrefix(kind, "text/plain") {
		r.Header.Del("Content-Type")
	}
	d.mux.ServeHTTP(w, r)
}

// checkQuery refuses what would otherwise be dropped in silence, and so widen a filter.
func checkQuery(raw string) *refusal.Error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return refusal.New(http.StatusBadRequest, "bad_query", "The query string cannot be read (%v): percent-encode its values.", err)
	}
	for name, values := range query {
		if len(values) > 1 {
			return refusal.Invalid("repeated_parameter", "The parameter %.60q is given %d times; give it once.", name, len(values))
		}
	}
	return nil
}

func (d *door) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		if _, pattern := d.mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		refusal.NotFound("unknown_route", "There is no route %.200q; /openapi.json lists them all.", r.URL.Path).Write(w)
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	refusal.New(http.StatusMethodNotAllowed, "wrong_method", "This route takes %s, not %s.", strings.Join(allowed, " or "), r.Method).Write(w)
}

// operation describes a route given as "METHOD /path".
func operation(id, route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, BodyReadTimeout: time.Minute}
}

// reply is a JSON answer.
type reply[T any] struct {
	Status int
	Body   T
}

func answer[T any](status int, body T, err error) (*reply[T], error) {
	return &reply[T]{Status: status, Body: body}, err
}

// route registers a handler whose answer has one of the given statuses.
func route[In, Out any](d *door, op huma.Operation, handle func(context.Context, *In) (*Out, error), statuses ...int) {
	op.DefaultStatus = statuses[0]
	huma.Register(d.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, d.box.Refusal(err)
		}
		return out, nil
	})
	d.describeStatuses(op, statuses)
}

// stream registers a handler that writes its own answer, of the given media type.
func stream[In any](d *door, op huma.Operation, mediaType string, handle func(http.ResponseWriter, *http.Request, *In) error) {
	op.Responses = map[string]*huma.Response{"200": {Description: op.Summary, Content: map[string]*huma.MediaType{mediaType: {}}}}
	huma.Register(d.api, op, func(_ context.Context, in *In) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humago.Unwrap(ctx)
			if err := handle(w, r, in); err != nil {
				d.box.Refusal(err).Write(w)
			}
		}}, nil
	})
}
