// Package message holds the values that describe a mail, and the parser that makes them from raw bytes.
package message

import (
	"encoding/json"
	"time"
)

// Envelope is who a mail was from and for according to SMTP, spelled as sent and without angle brackets.
type Envelope struct {
	From string   `json:"from" doc:"Empty for the null sender."`
	To   []string `json:"to"`
}

// Session is how a mail, or an attempt to send one, reached us.
type Session struct {
	Via        string      `json:"via" enum:"smtp,http" doc:"The kind of connection that the mail came by."`
	Protocol   string      `json:"protocol" enum:"smtp,import,ses,sendgrid,postmark,mailgun,resend" doc:"import is a mail posted to catcher's own HTTP port."`
	Remote     string      `json:"remote" doc:"The sender's IP address and port."`
	Helo       string      `json:"helo"`
	User       string      `json:"user" doc:"The user name given to AUTH, or an API key that is a run marker."`
	TLS        string      `json:"tls" doc:"Version and cipher; empty on a plain connection."`
	Transcript string      `json:"transcript" doc:"The SMTP conversation without the mail's content, or the request to a provider's API. It has no credentials."`
	Warnings   []string    `json:"-"` // what a stricter server might have refused
	Accepted   Acceptances `json:"-"` // not stored

	ProviderMessageID string          `json:"providerMessageId" doc:"The ID in the provider's answer to the app. Empty for smtp and import."`
	ProviderData      json.RawMessage `json:"-"` // what the provider repeats in delivery events, such as the app's metadata
}

// The protocols that are not a provider's API.
const (
	ProtocolSMTP   = "smtp"
	ProtocolImport = "import"
)

// IsProvider reports whether the sender called a provider's API, which Protocol then names.
func (s Session) IsProvider() bool {
	return s.Protocol != "" && s.Protocol != ProtocolSMTP && s.Protocol != ProtocolImport
}

// FillProtocol completes a session from a format 1 database, which has only Via.
func (s *Session) FillProtocol() {
	if s.Protocol != "" {
		return
	}
	s.Protocol = ProtocolSMTP
	if s.Via == "http" {
		s.Protocol = ProtocolImport
	}
}

// Attempt is an SMTP transaction, one recipient of it, or a call to a provider's API, that ended without a stored mail.
type Attempt struct {
	Seq      int64 // its place in the order of commits, set by the store
	At       time.Time
	Envelope Envelope
	Session  Session
	Runs     []string
	Leases   LeasedCopies `json:",omitempty"`
	Code     int          // our SMTP reply's code or, for a provider, its equivalent; 0 where the transaction broke off
	Reason   string       // our whole reply, or how it broke off
}

// Temporary reports whether a sender would be right to try again.
func (a Attempt) Temporary() bool { return a.Code < 500 }

// AsSummary returns as much of a mail's summary as the attempt has.
func (a Attempt) AsSummary() *Summary {
	return &Summary{Seq: a.Seq, ReceivedAt: a.At, Envelope: a.Envelope, Runs: a.Runs, Leases: a.Leases}
}
