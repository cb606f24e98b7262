package smtp

import (
	"io"
	"net"
	"sync"
	"time"
)

// grace is how long an open transaction may go on once the server stops.
const grace = time.Second

// socket is a sender's TCP connection with its deadlines. It lies beneath TLS, so that they cover handshakes too.
type socket struct {
	net.Conn
	timeout   time.Duration
	onFirstIn func()    // called when the first bytes arrive
	heard     bool      // some have
	renewAt   time.Time // when the deadline next needs moving

	mu       sync.Mutex // stop runs on another goroutine
	busy     bool
	stopping bool
}

func (s *socket) Read(p []byte) (int, error) {
	s.renewDeadline()
	n, err := s.Conn.Read(p)
	if n > 0 && !s.heard {
		s.heard = true
		s.onFirstIn()
	}
	return n, err
}

func (s *socket) Write(p []byte) (int, error) {
	s.renewDeadline()
	return s.Conn.Write(p)
}

// renewDeadline keeps the deadline at least a timeout away. It overshoots a little, so that most calls have no work.
func (s *socket) renewDeadline() {
	if time.Until(s.renewAt) > 0 {
		return
	}
	s.renewAt = time.Now().Add(s.timeout / 64)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping {
		s.readUntil(s.renewAt.Add(s.timeout))
	}
}

// holdDeadline makes reads fail at the given time, however much or little comes, until restore is called.
func (s *socket) holdDeadline(deadline time.Time) (restore func()) {
	s.renewAt = deadline.Add(s.timeout)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping {
		s.readUntil(deadline)
	}
	return func() { s.renewAt = time.Time{} }
}

// setBusy says whether a transaction is open, and so whether stop grants any grace.
func (s *socket) setBusy(busy bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = busy
	if s.stopping && !busy {
		s.readUntil(time.Now())
	}
}

// stop makes reads fail: at once, or after the grace if a transaction is open.
func (s *socket) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopping = true
	if s.busy {
		s.readUntil(time.Now().Add(grace))
	} else {
		s.readUntil(time.Now())
	}
}

// readUntil lets writes last a little longer than reads, so that we can still say why we hang up.
func (s *socket) readUntil(deadline time.Time) {
	// These fail only on a closed connection, which the next read or write reports.
	_ = s.SetReadDeadline(deadline)
	_ = s.SetWriteDeadline(deadline.Add(grace))
}

// linger lets a sender that is still writing read our last reply: closing on unread input resets the connection.
func (s *socket) linger() {
	if half, ok := s.Conn.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		s.readUntil(time.Now().Add(grace))
		_, _ = io.Copy(io.Discard, s.Conn)
	}
}
