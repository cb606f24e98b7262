package provider

import (
	"crypto/tls"
	"net/http"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// Request is one call to a provider's API, with its body read.
type Request struct {
	HTTP *http.Request
	Body []byte

	handler  *handler
	protocol string
	route    Route
	form     *Form // set by ParseForm
}

// APIKey returns the key, wherever the provider's SDKs put it. It is for comparing only: never store or log it.
func (r *Request) APIKey() string {
	if token := r.HTTP.Header.Get("X-Postmark-Server-Token"); token != "" {
		return token
	}
	if _, password, ok := r.HTTP.BasicAuth(); ok {
		return password
	}
	scheme, credentials, _ := strings.Cut(r.HTTP.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(credentials)
	}
	// AWS writes "Credential=KEY/date/region/service/aws4_request".
	_, scope, _ := strings.Cut(credentials, "Credential=")
	accessKeyID, _, _ := strings.Cut(scope, "/")
	return accessKeyID
}

// BaseURL returns the URL at which the app reached this port.
func (r *Request) BaseURL() string {
	if r.HTTP.TLS != nil {
		return "https://" + r.HTTP.Host
	}
	return "http://" + r.HTTP.Host
}

// user returns the API key if it is a run marker, and so no secret.
func (r *Request) user() string {
	key := r.APIKey()
	if len(match.RunMarkers(nil, key, message.Head{})) == 0 {
		return ""
	}
	return key
}

// session returns what is stored about the request with a mail or an attempt.
func (r *Request) session() message.Session {
	session := message.Session{
		Via:        "http",
		Protocol:   r.protocol,
		Remote:     r.HTTP.RemoteAddr,
		User:       r.user(),
		Transcript: describeHead(r.HTTP),
	}
	if state := r.HTTP.TLS; state != nil {
		session.TLS = tls.VersionName(state.Version) + " " + tls.CipherSuiteName(state.CipherSuite)
	}
	return session
}
