package provider

import (
	"log/slog"
	"maps"
	"net/http"
	"path"
	"strings"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/mail"
)

type handler struct {
	mails    *mail.Service
	faults   *fault.Service
	log      *slog.Logger
	mux      *http.ServeMux
	patterns []string
}

// NewHandler serves all providers' routes at the root of one port. It answers to any Host, and reads no mail back.
func NewHandler(mails *mail.Service, faults *fault.Service, providers []Provider, log *slog.Logger) http.Handler {
	h := &handler{mails: mails, faults: faults, log: log, mux: http.NewServeMux()}
	for _, provider := range providers {
		for _, route := range provider.Routes() {
			h.patterns = append(h.patterns, strings.TrimSuffix(route.Pattern, "{$}"))
			h.mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) {
				h.serve(w, &Request{HTTP: r, handler: h, protocol: provider.Name(), route: route})
			})
		}
	}
	h.mux.HandleFunc("/", h.unknownRoute)
	return h
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if len(r.Header.Values("Origin")) > 0 {
		writeError(w, http.StatusForbidden, "origin_not_allowed",
			"A web page may not call this port. Send the mail from the app's server.")
		return
	}
	h.faults.SenderConnected()
	// SDKs add a final slash, or double one. ServeMux would answer with a redirect, which few of them follow.
	r.URL.Path = path.Clean("/" + r.URL.Path)
	r.URL.RawPath = ""
	h.mux.ServeHTTP(w, r)
}

func (h *handler) serve(w http.ResponseWriter, r *Request) {
	response, err := h.handle(w, r)
	if isHangUp(err) {
		panic(http.ErrAbortHandler) // how a handler makes net/http close the connection without an answer
	}
	if err != nil {
		response = r.route.Refuse(asRefusal(err, h.log))
	}
	write(w, response)
}

func (h *handler) handle(w http.ResponseWriter, r *Request) (Response, error) {
	body, refusal := readBody(w, r.HTTP, h.mails.MaxSize())
	if refusal != nil {
		return Response{}, r.Refuse(refusal)
	}
	r.Body = body
	return r.route.Handle(r)
}

func (h *handler) unknownRoute(w http.ResponseWriter, r *http.Request) {
	writeError(w, http.StatusNotFound, "unknown_route",
		"catcher does not serve "+r.Method+" "+r.URL.Path+" on this port. It serves: "+strings.Join(h.patterns, ", ")+".")
}

// writeError answers for no provider in particular. Most SDKs show the field "message", and Postmark's show "Message".
func writeError(w http.ResponseWriter, status int, name, text string) {
	write(w, JSON(status, map[string]string{"error": name, "message": text, "Message": text}))
}

func write(w http.ResponseWriter, response Response) {
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body) // fails only when the client has disconnected
}
