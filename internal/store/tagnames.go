package store

import (
	"database/sql"

	"github.com/catcher-mail/catcher/internal/match"
)

// TagNames gives the first tags in alphabetical order; a limit of -1 is all. It leaps from each tag to the next, so
// its cost does not depend on how much mail has them.
func (s *Store) TagNames(limit int) ([]string, error) {
	return queryAll(s.readers, func(rows *sql.Rows) (string, error) {
		var key, spellings string
		err := rows.Scan(&key, &spellings)
		return tagSpelling(key, spellings), err
	}, `WITH RECURSIVE tags (key) AS (
			SELECT min(key) FROM postings WHERE key > 'tag:'
			UNION ALL SELECT (SELECT min(key) FROM postings WHERE key > tags.key) FROM tags WHERE key < 'tag;' LIMIT CAST(? AS INTEGER))
		SELECT key, (SELECT m.tags FROM postings p CROSS JOIN messages m ON m.seq = p.seq WHERE p.key = tags.key LIMIT 1)
		FROM tags WHERE key < 'tag;'`, limit)
}

// tagSpelling picks from a mail's tags the one that has this key.
func tagSpelling(key, tags string) string {
	for _, name := range lines(tags) {
		if match.TagKey(name) == key {
			return name
		}
	}
	return ""
}
