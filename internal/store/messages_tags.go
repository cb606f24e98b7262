package store

import (
	"database/sql"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// Tag is a tag in use.
type Tag struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	// FromAddress is whether the tag's newest mail has it in a plus address.
	FromAddress bool `json:"-"`
}

// Tags returns the first tags in alphabetical order, each spelled as on its newest mail. A limit of -1 is all.
// The query jumps from each tag to the next, so only the counts cost more as more mail has a tag.
func (ms Messages) Tags(limit int, withCounts bool) ([]Tag, error) {
	return queryAll(ms.store.readers, readTag, `WITH RECURSIVE keys (key) AS (
			SELECT min(key) FROM postings WHERE key > 'tag:'
			UNION ALL
			SELECT (SELECT min(key) FROM postings WHERE key > keys.key) FROM keys WHERE key < 'tag;'`+limitClause+`)
		SELECT key,
			(SELECT tags FROM messages WHERE seq = (SELECT max(seq) FROM postings WHERE key = keys.key)),
			(SELECT envelope || addresses FROM messages WHERE seq = (SELECT max(seq) FROM postings WHERE key = keys.key)),
			iif(?, (SELECT count(*) FROM postings WHERE key = keys.key), 0)
		FROM keys WHERE key < 'tag;'`, limit, withCounts)
}

func readTag(rows *sql.Rows) (tag Tag, err error) {
	var key, addresses string
	var encoded sql.RawBytes
	if err := rows.Scan(&key, &encoded, &addresses, &tag.Count); err != nil {
		return Tag{}, err
	}
	var names []string
	err = decodeList(encoded, &names)
	for _, name := range names {
		if message.TagKey(name) == key {
			tag.Name = name
		}
	}
	plusTag := "+" + tag.Name
	tag.FromAddress = strings.Contains(addresses, plusTag+"@") || strings.Contains(addresses, plusTag+"+")
	return tag, err
}

// Retag replaces each mail's tags by what change makes of them, and returns the IDs of those that changed.
func (ms Messages) Retag(seqs []int64, change func(tags []string) []string) (ids []string, err error) {
	return ms.store.changeInBatches(seqs, func(t *tx, batch []int64) (changed []int64, err error) {
		for m, err := range ms.store.eachSummary(t, slices.Compact(slices.Sorted(slices.Values(batch)))) {
			if err != nil {
				return nil, err
			}
			tags := change(slices.Clone(m.Tags))
			if slices.Equal(tags, m.Tags) {
				continue
			}
			if err := t.setTags(m, tags); err != nil {
				return nil, err
			}
			changed = append(changed, m.Seq)
		}
		return changed, nil
	})
}

func (t *tx) setTags(m *message.Summary, tags []string) error {
	before := message.Summary{Tags: m.Tags}
	after := message.Summary{Tags: tags}
	if err := t.removePostings(before.PostingKeys(), m.Seq); err != nil {
		return err
	}
	if err := t.addPostings(after.PostingKeys(), m.Seq); err != nil {
		return err
	}
	return t.exec(`UPDATE messages SET tags = ? WHERE seq = ?`, jsonList(tags), m.Seq)
}
