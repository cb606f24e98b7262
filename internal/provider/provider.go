// Package provider takes mail through the HTTP APIs of mail providers, and sends their delivery events to the app.
//
// Each provider has a package below this one, which turns requests into Mail values and words the answers. Composing,
// limits, faults, run markers and recording are here.
package provider

import (
	"encoding/json"
	"net/http"
)

// Provider is one company's API.
type Provider interface {
	// Name is the protocol in a mail's session, such as "sendgrid".
	Name() string
	Routes() []Route

	// Webhook returns the signed request that tells an app of an event.
	Webhook(Event) (Webhook, error)
	// VerificationKey returns what an app checks that signature with, or "" if the provider does not sign.
	VerificationKey() (string, error)
	// SimulatorAddresses are the recipients whose mail causes an event by itself. They may have a +label.
	SimulatorAddresses() map[string]EventType
}

// Route is one call of an API.
type Route struct {
	Pattern     string // as for http.ServeMux
	MaxMailSize int    // the provider's own limit, in bytes
	// Handle serves a request. An error that is a *Refusal is answered with Refuse.
	Handle func(*Request) (Response, error)
	// Refuse words a refusal as the provider does.
	Refuse func(*Refusal) Response
}

// Response is the answer to a request.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// JSON returns a response with a JSON body. The body must be a value that can be encoded.
func JSON(status int, body any) Response {
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return Response{Status: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: encoded}
}
