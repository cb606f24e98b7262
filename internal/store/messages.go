package store

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// Messages are the stored mails' summaries.
type Messages struct{ store *Store }

// Get reads one mail's summary.
func (ms Messages) Get(seq int64) (*message.Summary, error) {
	return first(ms.store.querySummaries(ms.store.readers, fromMessages+`WHERE m.seq = ?`, seq))
}

// pageBytes bounds the memory that one query's summaries take. A single one can take megabytes.
const pageBytes = 2 << 20

// Each yields those of these mails that are stored, in the order of seqs, which must rise or fall.
func (ms Messages) Each(seqs []int64) iter.Seq2[*message.Summary, error] {
	return ms.store.eachSummary(ms.store.readers, seqs)
}

func (s *Store) eachSummary(db querier, seqs []int64) iter.Seq2[*message.Summary, error] {
	const seqsPerQuery = 256
	direction := Span{Newest: len(seqs) > 1 && seqs[0] > seqs[len(seqs)-1]}
	query := fromMessages + `WHERE m.seq ` + inList + ` ORDER BY m.seq` + direction.order()
	return func(yield func(*message.Summary, error) bool) {
		for rest := seqs; len(rest) > 0; {
			asked := rest[:min(len(rest), seqsPerQuery)]
			mails, err := s.querySummariesUpTo(pageBytes, db, query, jsonList(asked))
			if err != nil {
				yield(nil, err)
				return
			}
			done := len(asked)
			if IsFullPage(mails, len(asked)) {
				done = slices.Index(asked, mails[len(mails)-1].Seq) + 1
			}
			rest = rest[done:]
			for _, m := range mails {
				if !yield(m, nil) {
					return
				}
			}
		}
	}
}

// Selection narrows a span by what SQL can tell.
type Selection struct {
	PostingKey string // empty for all mail
	State      message.State
}

var stateConditions = map[message.State]string{
	message.StateRead:            ` AND m.read`,
	message.StateUnread:          ` AND NOT m.read`,
	message.StateClaimed:         ` AND EXISTS (SELECT 1 FROM claims WHERE seq = m.seq)`,
	message.StateUnclaimed:       ` AND NOT EXISTS (SELECT 1 FROM claims WHERE seq = m.seq)`,
	message.StatePartlyUnclaimed: ` AND m.copies > (SELECT count(*) FROM claims WHERE seq = m.seq)`,
}

// IsFullPage reports whether more mail may follow a result of Page.
func IsFullPage(page []*message.Summary, limit int) bool {
	size := 0
	for _, m := range page {
		size += m.MemorySize()
	}
	return len(page) == limit || size >= pageBytes
}

// Page returns the first mails of a selection, in the span's order. It may return fewer than limit if they are large.
func (ms Messages) Page(span Span, selection Selection, limit int) ([]*message.Summary, error) {
	rows, isKnown := ms.store.cache.mail.find(span, selection)
	if !isKnown {
		return ms.queryPage(span, selection, limit)
	}
	if limit >= 0 && len(rows) > limit {
		rows = rows[:limit]
	}
	return ms.store.decodeSummaries(rows)
}

func (ms Messages) queryPage(span Span, selection Selection, limit int) ([]*message.Summary, error) {
	inState := stateConditions[selection.State]
	if selection.PostingKey == "" {
		query := fromMessages + `WHERE m.seq > ? AND m.seq <= ?` + inState + ` ORDER BY m.seq` + span.order() + limitClause
		return ms.store.querySummariesUpTo(pageBytes, ms.store.readers, query, span.After, span.UpTo, limit)
	}
	query := `FROM postings p CROSS JOIN messages m ON m.seq = p.seq` + joinPreview +
		`WHERE p.seq > ? AND p.seq <= ? AND p.key = ?` + inState + ` ORDER BY p.seq` + span.order() + limitClause
	return ms.store.querySummariesUpTo(pageBytes, ms.store.readers, query,
		span.After, span.UpTo, selection.PostingKey, limit)
}

// Skip returns what is left of a span after its first n mails, without reading them.
func (ms Messages) Skip(span Span, n int) (Span, error) {
	var seq int64
	err := queryRow(ms.store.readers,
		`SELECT seq FROM messages WHERE seq > ? AND seq <= ? ORDER BY seq`+span.order()+` LIMIT 1 OFFSET CAST(? AS INTEGER)`,
		[]any{span.After, span.UpTo, n - 1}, &seq)
	if err != nil {
		return Span{}, IgnoreNotFound(err)
	}
	return span.Past(seq), nil
}

// ForNoInbox returns the newest mail in the span that had a recipient which was no inbox. It returns fewer than
// limit if they are large.
func (ms Messages) ForNoInbox(span Span, limit int) ([]*message.Summary, error) {
	query := `FROM messages m INDEXED BY non_inbox_messages` + joinPreview +
		`WHERE m.non_inbox AND m.seq > ? AND m.seq <= ? ORDER BY m.seq DESC` + limitClause
	return ms.store.querySummariesUpTo(4*pageBytes, ms.store.readers, query, span.After, span.UpTo, limit)
}

// Counts returns the number of stored mails and of unread ones, without a query.
func (ms Messages) Counts() (stored, unread int64) {
	now := ms.store.state.Load()
	return now.stored(), now.stored() - now.read
}

// CountArrived counts the mail that came in a span, deleted or not, without reading it.
func (ms Messages) CountArrived(span Span) (int64, error) {
	attempts, err := ms.store.Attempts.count(span)
	return max(span.UpTo-span.After-attempts, 0), err
}

// SeqBefore returns a sequence number up to which no stored mail came at or after t.
func (ms Messages) SeqBefore(t time.Time) (int64, error) {
	found := ms.store.Head()
	// A binary search over latest_at, which is in order even when the clock has stepped back.
	low, high := int64(0), found
	for low < high {
		middle := (low + high) / 2
		var seq, latestAt int64
		err := queryRow(ms.store.readers, `SELECT seq, latest_at FROM messages WHERE seq > ? ORDER BY seq LIMIT 1`,
			[]any{middle}, &seq, &latestAt)
		switch {
		case errors.Is(err, ErrNotFound):
			high = middle
		case err != nil:
			return 0, err
		case latestAt >= toMillis(t):
			found = min(found, seq-1)
			high = middle
		default:
			low = seq
		}
	}
	return found, nil
}

// SetRead marks mail read or unread, and returns the IDs of those that changed.
func (ms Messages) SetRead(seqs []int64, read bool) (ids []string, err error) {
	return ms.store.changeInBatches(seqs, func(t *tx, batch []int64) ([]int64, error) {
		changed, err := queryAll(t, column[int64],
			`UPDATE messages SET read = ?1 WHERE read != ?1 AND seq `+inList+` RETURNING seq`, read, jsonList(batch))
		if read {
			t.read += int64(len(changed))
		} else {
			t.read -= int64(len(changed))
		}
		return changed, err
	})
}
