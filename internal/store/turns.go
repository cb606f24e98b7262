package store

import (
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/catcher-mail/catcher/internal/message"
)

// longestTurn keeps a stalled reader of one large mail from holding up all others.
const longestTurn = 5 * time.Second

// parseInTurn keeps a large mail's share of the budget until the mail is out of use, since what is made from it
// (text, JSON, search text) is several times its size. Only the collector knows when that is, so whoever is next runs it.
func (s *Store) parseInTurn(m *message.Summary, weight int64) (*message.Parsed, error) {
	s.nextToParse.Lock()
	for !s.parsing.TryAcquire(weight) {
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	s.nextToParse.Unlock()
	release := sync.OnceFunc(func() { s.parsing.Release(weight) })
	raw, err := s.Raw(m)
	if err != nil {
		release()
		return nil, err
	}
	parsed := message.Parse(raw)
	time.AfterFunc(longestTurn, release)
	largest := &raw[0] // a large body outlives the bytes, until its JSON is written
	for _, body := range []string{parsed.Text, parsed.HTML} {
		if len(body) > len(raw)/3 {
			largest = unsafe.StringData(body)
		}
	}
	runtime.AddCleanup(largest, func(release func()) { release() }, release)
	return parsed, nil
}
