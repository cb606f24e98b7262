// Package message holds the values that describe a mail, and the parser that makes them from raw bytes.
package message

import "time"

// Envelope is who a mail was from and for according to SMTP, spelled as sent and without angle brackets.
type Envelope struct {
	From string   `json:"from" doc:"Empty for the null sender."`
	To   []string `json:"to"`
}

// Session is how a mail, or an attempt to send one, reached us.
type Session struct {
	Via        string   `json:"via" enum:"smtp,http" doc:"The door that the mail came through."`
	Remote     string   `json:"remote" doc:"The sender's IP address and port."`
	Helo       string   `json:"helo"`
	User       string   `json:"user" doc:"The user name given to AUTH."`
	TLS        string   `json:"tls" doc:"Version and cipher; empty on a plain connection."`
	Transcript string   `json:"transcript" doc:"The SMTP conversation, without the mail's content or any credentials."`
	Warnings   []string `json:"-"` // what a stricter server might have refused
}

// Attempt is an SMTP transaction, or one recipient of it, that ended without a stored mail.
type Attempt struct {
	Seq      int64 // its place in the order of commits, set by the store
	At       time.Time
	Envelope Envelope
	Session  Session
	Runs     []string
	Code     int    // our reply's code, or 0 where the transaction broke off
	Reason   string // our whole reply, or how it broke off
}

// Temporary reports whether a sender would be right to try again.
func (a Attempt) Temporary() bool { return a.Code < 500 }
