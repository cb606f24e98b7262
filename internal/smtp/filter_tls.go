package smtp

import (
	"fmt"

	"github.com/catcher-mail/catcher/internal/message"
)

// onStartTLS answers in place of go-smtp, which would put TLS on top of the filter and leave it only ciphertext.
func (f *lineFilter) onStartTLS(cmd command) {
	f.session.resetBy(cmd.verb)
	f.conn.transcript.resumeOpening()
	f.conn.transcript.client(cmd.line)
	switch {
	case f.conn.encrypted():
		f.session.refuse(replyAlreadyTLS)
		f.conn.writeReply(replyAlreadyTLS)
	case !f.conn.security.offersStartTLS():
		f.session.refuse(replyNoStartTLS)
		f.conn.writeReply(replyNoStartTLS)
	default:
		f.conn.writeReply(replyStartTLS)
		// RFC 3207 section 4.2: discard everything that was learned before TLS.
		f.greeted = false
		f.session.forgetSender()
		f.handshake()
	}
}

// handshake moves the connection to TLS, or else ends it.
func (f *lineFilter) handshake() {
	err := f.conn.startTLS()
	if err == nil {
		return
	}
	isPortProbe := !f.conn.socket.receivedAny
	if !isPortProbe && !f.conn.serverStopping() {
		const hint = "does the sender use TLS here, and trust catcher's certificate?"
		reason := fmt.Sprintf("the TLS handshake failed (%v); %s", err, hint)
		f.session.record(noReply, reason, message.Envelope{})
	}
	f.conn.end()
}

// refuseUnexpectedTLS ends a connection that began with a TLS handshake on a port without implicit TLS.
func (f *lineFilter) refuseUnexpectedTLS() {
	const reason = "the sender began with TLS on a port that starts in the clear; " +
		"start catcher with --smtps and use that port"
	f.session.record(noReply, reason, message.Envelope{})
	f.conn.end()
}
