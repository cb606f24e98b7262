package store

import (
	"context"
	"sync"
)

// droppedMail queues the IDs of the mail that retention has deleted, so that the writer never waits for their reader.
type droppedMail struct {
	mu    sync.Mutex
	ids   []string
	ready chan struct{}
}

func (d *droppedMail) add(ids []string) {
	if len(ids) == 0 {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ids = append(d.ids, ids...)
	signal(d.ready)
}

// NextDropped waits until retention has deleted mail, and returns the IDs since the last call. It is for a single reader.
func (s *Store) NextDropped(ctx context.Context) ([]string, error) {
	select {
	case <-s.dropped.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s.dropped.mu.Lock()
	defer s.dropped.mu.Unlock()
	ids := s.dropped.ids
	s.dropped.ids = nil
	return ids, nil
}
