package page

import "sync"

// An app sends the same few templates again and again, so each distinct piece of CSS is parsed only once.
var (
	inlineStyles = parseCache[style]{parse: parseInlineStyle}
	styleRules   = parseCache[[]rule]{parse: parseRules}
)

const (
	maxCachedSource = 64 << 10
	maxCacheBytes   = 512 << 10 // of the sources in one cache
)

// parseCache remembers the results of parse, which callers must not change. It starts afresh when it is full.
type parseCache[T any] struct {
	parse func(source string) T

	mu      sync.RWMutex
	results map[string]T
	size    int
}

func (c *parseCache[T]) get(source []byte) T {
	c.mu.RLock()
	result, known := c.results[string(source)]
	c.mu.RUnlock()
	if known {
		return result
	}
	text := string(source)
	result = c.parse(text)
	if len(text) <= maxCachedSource {
		c.put(text, result)
	}
	return result
}

func (c *parseCache[T]) put(source string, result T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.results == nil || c.size+len(source) > maxCacheBytes {
		c.results = map[string]T{}
		c.size = 0
	}
	c.results[source] = result
	c.size += len(source)
}
