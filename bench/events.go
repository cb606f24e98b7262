package main

import (
	"fmt"
	"time"

	"github.com/gorilla/websocket"
)

// subscribe opens the WebSocket on which the server announces new mail.
func (s *server) subscribe() (*websocket.Conn, error) {
	dialer := websocket.Dialer{HandshakeTimeout: serverTimeout}
	events, _, err := dialer.Dial("ws://"+s.httpAddr+s.eventPath, nil)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", s.eventPath, err)
	}
	time.Sleep(20 * time.Millisecond) // Mailpit and Inbucket subscribe only after their handshake.
	return events, events.SetReadDeadline(time.Now().Add(serverTimeout))
}
