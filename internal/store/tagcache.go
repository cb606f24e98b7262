package store

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/catcher-mail/catcher/internal/match"
)

// tagCache keeps the last list of tags until a mail gains or loses one, since tests poll routes that show it.
type tagCache[T any] struct{ last atomic.Pointer[tagList[T]] }

type tagList[T any] struct {
	changes int64
	limit   int
	tags    []T
}

func (c *tagCache[T]) get(s *Store, limit int, read func(limit int) ([]T, error)) ([]T, error) {
	changes := s.state.Load().tagChanges // before the read, so that a change during it is not missed
	list := c.last.Load()
	if list == nil || list.changes != changes || list.limit != limit {
		tags, err := read(limit)
		if err != nil {
			return nil, err
		}
		list = &tagList[T]{changes, limit, tags}
		c.last.Store(list)
	}
	return slices.Clone(list.tags), nil
}

func (t *tx) noteKey(key string) {
	if strings.HasPrefix(key, match.TagKey("")) {
		t.tagChanges++
	}
}
