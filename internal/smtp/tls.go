package smtp

import "crypto/tls"

// tlsHandshakeRecord is the first byte that a TLS client sends (RFC 8446 section 5.1).
const tlsHandshakeRecord = 22

func (c *conn) encrypted() bool { return c.session.TLS != "" }

func (c *conn) needsTLS() bool { return c.security.Mode == RequireStartTLS && !c.encrypted() }

// onStartTLS is ours because go-smtp would put TLS on top of conn, which would then see only ciphertext.
func (c *conn) onStartTLS(cmd command) {
	c.interrupt(cmd)
	c.transcript.resumeOpening()
	c.transcript.client(cmd.line)
	switch {
	case c.encrypted():
		c.say(c.refuse(replyAlreadyTLS).line())
	case !c.security.offersStartTLS():
		c.say(c.refuse(replyNoStartTLS).line())
	default:
		c.say("220 2.0.0 Ready to start TLS")
		c.wire.flush()
		// RFC 3207 section 4.2: nothing that was said in the clear counts any longer.
		c.greeted, c.authenticated, c.warnings = false, false, nil
		c.session.Helo, c.session.User = "", ""
		c.handshake()
	}
}

// handshake moves the connection to TLS, dropping any commands that came before it, or else ends the connection.
func (c *conn) handshake() {
	stream := tls.Server(&c.socket, c.security.TLS)
	if err := stream.Handshake(); err != nil {
		if c.socket.heard && c.ctx.Err() == nil { // neither a port probe nor our own stop
			c.record(0, "the TLS handshake failed ("+err.Error()+"); does the sender use TLS here, and trust catcher's certificate?", nil)
		}
		c.ended = true
		return
	}
	c.wire.attach(stream)
	state := stream.ConnectionState()
	c.session.TLS = tls.VersionName(state.Version) + " " + tls.CipherSuiteName(state.CipherSuite)
}

// turnAwayTLS ends a connection whose first bytes are a TLS handshake on a port that starts in the clear.
func (c *conn) turnAwayTLS() bool {
	if first, err := c.wire.in.Peek(1); err != nil || first[0] != tlsHandshakeRecord {
		return false
	}
	c.record(0, "the sender began with TLS on a port that starts in the clear; start catcher with --smtps and use that port", nil)
	c.ended = true
	return true
}
