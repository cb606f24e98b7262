package imap

import (
	"bytes"
	"net"
	"regexp"
)

// go-imap always offers UTF8=ACCEPT, and has no option against it. JavaMail then sends only the low byte of each
// character of a search, which finds nothing. So this file removes the offer on its way to the client.

var utf8Offer = []byte(" UTF8=ACCEPT")

// capabilityReply matches a whole write, so that it cannot match a line of a mail. go-imap writes each reply at once.
var capabilityReply = regexp.MustCompile(`^(\* CAPABILITY|\S+ OK \[CAPABILITY) [\w=+\] -]+\r\n$`)

// maxCapabilityReply is far below the size of the pieces in which a mail is written.
const maxCapabilityReply = 512

type listenerWithoutUTF8 struct{ net.Listener }

func (l listenerWithoutUTF8) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return connWithoutUTF8{conn}, nil
}

type connWithoutUTF8 struct{ net.Conn }

func (c connWithoutUTF8) Write(p []byte) (int, error) {
	if len(p) > maxCapabilityReply || !capabilityReply.Match(p) {
		return c.Conn.Write(p)
	}
	if _, err := c.Conn.Write(bytes.Replace(p, utf8Offer, nil, 1)); err != nil {
		return 0, err
	}
	return len(p), nil
}
