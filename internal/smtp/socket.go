package smtp

import (
	"io"
	"net"
	"sync"
	"time"
)

// shutdownGrace is how long an open transaction may go on once the server stops.
const shutdownGrace = time.Second

// socket is a sender's TCP connection with its deadlines. It lies beneath TLS, so that they cover handshakes too.
type socket struct {
	net.Conn
	idleTimeout  time.Duration
	onFirstBytes func()
	receivedAny  bool
	renewAt      time.Time // when the deadline next needs to be moved

	mu       sync.Mutex // stop runs on another goroutine
	busy     bool       // a transaction is open
	stopping bool
}

func (s *socket) Read(p []byte) (int, error) {
	s.renewDeadline()
	n, err := s.Conn.Read(p)
	if n > 0 && !s.receivedAny {
		s.receivedAny = true
		s.onFirstBytes()
	}
	return n, err
}

func (s *socket) Write(p []byte) (int, error) {
	s.renewDeadline()
	return s.Conn.Write(p)
}

// renewDeadline keeps the deadline at least idleTimeout away. It adds a margin, so that most calls do nothing.
func (s *socket) renewDeadline() {
	if time.Until(s.renewAt) > 0 {
		return
	}
	s.renewAt = time.Now().Add(s.idleTimeout / 64)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping {
		s.setDeadlines(s.renewAt.Add(s.idleTimeout))
	}
}

// fixDeadline makes reads fail at the given time, whatever arrives, until restore is called.
func (s *socket) fixDeadline(deadline time.Time) (restore func()) {
	s.renewAt = deadline.Add(s.idleTimeout)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping {
		s.setDeadlines(deadline)
	}
	return func() { s.renewAt = time.Time{} }
}

// setBusy says whether a transaction is open, and so whether stop allows shutdownGrace.
func (s *socket) setBusy(busy bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = busy
	if s.stopping && !busy {
		s.setDeadlines(time.Now())
	}
}

// stop makes reads fail: at once, or after shutdownGrace if a transaction is open.
func (s *socket) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopping = true
	if s.busy {
		s.setDeadlines(time.Now().Add(shutdownGrace))
	} else {
		s.setDeadlines(time.Now())
	}
}

// setDeadlines lets writes last a little longer than reads, so that we can still say why we hang up.
func (s *socket) setDeadlines(deadline time.Time) {
	// These fail only on a closed connection, which the next read or write reports.
	_ = s.SetReadDeadline(deadline)
	_ = s.SetWriteDeadline(deadline.Add(shutdownGrace))
}

// linger lets a sender that is still writing read our last reply: closing on unread input resets the connection.
func (s *socket) linger() {
	tcp, ok := s.Conn.(interface{ CloseWrite() error })
	if !ok {
		return
	}
	if err := tcp.CloseWrite(); err != nil {
		return
	}
	s.setDeadlines(time.Now().Add(shutdownGrace))
	_, _ = io.Copy(io.Discard, s.Conn)
}
