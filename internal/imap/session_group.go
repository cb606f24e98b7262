package imap

import "sync"

// sessionGroup is a WaitGroup that can be closed. go-imap starts each session in its own goroutine, possibly after
// its Serve has returned, and a WaitGroup must not be added to once Wait has begun.
type sessionGroup struct {
	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

// add registers a session. It reports false if the group is closed.
func (g *sessionGroup) add() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return false
	}
	g.running.Add(1)
	return true
}

func (g *sessionGroup) done() {
	g.running.Done()
}

func (g *sessionGroup) closeAndWait() {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.running.Wait()
}
