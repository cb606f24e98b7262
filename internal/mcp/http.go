package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	sessionHeader  = "Mcp-Session-Id"
	maxRequestSize = 1 << 20
)

// httpHandler adds progress and cancellation to the SDK's stateless handler. Being stateless, it loses no agent in a
// restart.
type httpHandler struct {
	asJSON   http.Handler
	asEvents http.Handler // only an event stream can carry progress before the result
	calls    *openCalls
}

func newHTTPHandler(server *sdk.Server) *httpHandler {
	server.AddReceivingMiddleware(cancelWith(func(call context.Context) context.Context {
		return call.Value(callContextKey{}).(context.Context)
	}))
	newSDKHandler := func(asJSON bool) http.Handler {
		getServer := func(*http.Request) *sdk.Server { return server }
		return sdk.NewStreamableHTTPHandler(getServer, &sdk.StreamableHTTPOptions{
			Stateless:                  true,
			JSONResponse:               asJSON,
			DisableLocalhostProtection: true, // the guard checks Host and Origin, and knows of proxies
			MaxRequestBodyBytes:        maxRequestSize,
		})
	}
	return &httpHandler{asJSON: newSDKHandler(true), asEvents: newSDKHandler(false), calls: newOpenCalls()}
}

// callContextKey is the key for the context that ends a call. The SDK passes on the values of a request's context
// but not its cancellation.
type callContextKey struct{}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	message := peekMessage(r)
	session := r.Header.Get(sessionHeader)
	callContext, cancel := context.WithCancel(r.Context())
	defer cancel()
	switch {
	case message.Method == "initialize":
		// Nothing is stored under this ID. It tells agents apart, since they all number their requests alike.
		w.Header().Set(sessionHeader, rand.Text())
	case session == "":
		// This agent can cancel only by closing its request.
	case message.Method == "tools/call":
		key := callKey{session: session, requestID: string(message.ID)}
		h.calls.add(key, cancel)
		defer h.calls.remove(key)
	case message.Method == "notifications/cancelled":
		h.calls.cancel(callKey{session: session, requestID: string(message.Params.RequestID)})
	}

	next := h.asJSON
	if message.Params.Meta.ProgressToken != nil {
		next = h.asEvents
	}
	next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callContextKey{}, callContext)))
	if r.Context().Err() != nil {
		panic(http.ErrAbortHandler) // at shutdown the SDK leaves an empty 200, which a client would not retry
	}
}

// rpcMessage is what the handler needs of a JSON-RPC message.
type rpcMessage struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		RequestID json.RawMessage `json:"requestId"`
		Meta      struct {
			ProgressToken any `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`
}

// peekMessage reads the body, and puts it back. The SDK reports a body that is too large, broken or not JSON.
func peekMessage(r *http.Request) rpcMessage {
	body, _ := io.ReadAll(io.LimitReader(r.Body, maxRequestSize))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), r.Body))
	var message rpcMessage
	_ = json.Unmarshal(body, &message)
	return message
}
