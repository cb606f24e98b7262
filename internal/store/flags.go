package store

import (
	"database/sql"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// SetRead marks mail read or unread, and gives the IDs of those that changed.
func (s *Store) SetRead(seqs []int64, read bool) (ids []string, err error) {
	return s.changeEach(seqs, func(t *tx, batch []int64) ([]int64, error) {
		changed, err := queryAll(t, column[int64], `UPDATE messages SET read = ?1 WHERE read != ?1 AND seq `+inList+` RETURNING seq`,
			read, numbers(batch))
		for range changed {
			if read {
				t.read++
			} else {
				t.read--
			}
		}
		return changed, err
	})
}

// Retag replaces each mail's tags by what change makes of them, and gives the IDs of those that changed.
func (s *Store) Retag(seqs []int64, change func(tags []string) []string) (ids []string, err error) {
	return s.changeEach(seqs, func(t *tx, batch []int64) (changed []int64, err error) {
		mails, err := s.summaries(t, batch)
		for _, m := range mails {
			tags := change(slices.Clone(m.Tags))
			if slices.Equal(tags, m.Tags) {
				continue
			}
			t.unpost(match.Keys(&message.Summary{Tags: m.Tags}), m.Seq)
			t.post(match.Keys(&message.Summary{Tags: tags}), m.Seq)
			t.exec(`UPDATE messages SET tags = ? WHERE seq = ?`, strings.Join(tags, "\n"), m.Seq)
			changed = append(changed, m.Seq)
		}
		return changed, err
	})
}

func (s *Store) changeEach(seqs []int64, change func(t *tx, batch []int64) ([]int64, error)) (ids []string, err error) {
	for batch := range slices.Chunk(seqs, deleteBatch) {
		var changed []int64
		err := s.write(0, func(t *tx) (err error) {
			changed, err = change(t, batch)
			return err
		})
		if err != nil {
			return ids, err
		}
		for _, seq := range changed {
			ids = append(ids, s.MessageID(seq))
		}
	}
	return ids, nil
}

// Tag is a tag in use.
type Tag struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Tags gives the first tags in alphabetical order, each spelled as on a mail that has it.
func (s *Store) Tags(limit int) ([]Tag, error) {
	return queryAll(s.readers, func(rows *sql.Rows) (tag Tag, err error) {
		var key, spellings string
		err = rows.Scan(&key, &tag.Count, &spellings)
		tag.Name = tagSpelling(key, spellings)
		return tag, err
	}, `SELECT key, count, (SELECT tags FROM messages WHERE seq = newest)
		FROM (SELECT key, count(*) AS count, max(seq) AS newest FROM postings WHERE key > 'tag:' AND key < 'tag;' GROUP BY key LIMIT ?)`, limit)
}
