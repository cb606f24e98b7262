package store

import (
	"database/sql"
	"slices"

	"github.com/catcher-mail/catcher/internal/message"
)

// IndexBlockSize is how many neighbouring seqs make a block. An IndexRow covers mail of one block only.
const IndexBlockSize = 16

// IndexBlock returns the block that seq is in.
func IndexBlock(seq int64) Span {
	start := seq - seq%IndexBlockSize
	return Span{After: start - 1, UpTo: start + IndexBlockSize - 1}
}

// Index holds what package search derives from mail: previews, search texts, and FTS5 rows of tokens.
type Index struct{ store *Store }

// IndexRow is one FTS5 row, with the mails that it covers, oldest first.
type IndexRow struct {
	Mails  []IndexedMail
	Tokens string
}

// IndexedMail is what is kept for one mail.
type IndexedMail struct {
	Seq     int64
	Preview message.Preview
	Text    string // empty where it is too long to keep
}

// Head is the sequence number up to which all mail is indexed.
func (ix Index) Head() int64 { return ix.store.state.Load().indexed }

// UseVersion empties the index if other code made it. Old previews and texts stay, unread, until Add replaces them.
func (ix Index) UseVersion(version string) error {
	var stored string
	if err := queryRow(ix.store.readers, `SELECT index_version FROM state`, nil, &stored); err != nil {
		return err
	}
	if stored == version {
		return nil
	}
	return ix.store.writeUrgently(0, func(t *tx) error {
		t.indexed = 0
		t.mergedUpTo = 0
		if err := t.exec(`UPDATE state SET index_version = ?`, version); err != nil {
			return err
		}
		return t.exec(`INSERT INTO grams (grams) VALUES ('delete-all')`)
	})
}

// Add stores the rows of all mail from the index's head up to a new one. It skips mail that was deleted meanwhile.
func (ix Index) Add(rows []IndexRow, head int64) error {
	size := 0
	for _, row := range rows {
		size += len(row.Tokens)
		for _, m := range row.Mails {
			size += len(m.Text)
		}
	}
	return ix.store.write(int64(size), func(t *tx) error {
		if err := t.takeRoom(int64(size)); err != nil {
			return err
		}
		var needed []IndexRow
		for _, row := range rows {
			added, err := t.addTexts(row.Mails)
			if err != nil {
				return err
			}
			if added > 0 {
				needed = append(needed, row)
			}
		}
		// These come last and together, since FTS5 writes out a segment before most other statements.
		for _, row := range needed {
			lastSeq := row.Mails[len(row.Mails)-1].Seq
			if err := t.exec(`INSERT INTO grams (rowid, tokens) VALUES (?, ?)`, lastSeq, row.Tokens); err != nil {
				return err
			}
		}
		t.indexed = max(t.indexed, head) // DeleteAll may have moved it further
		return nil
	})
}

func (t *tx) addTexts(mails []IndexedMail) (added int64, err error) {
	for _, m := range mails {
		p := m.Preview
		n, err := t.execCount(`INSERT OR REPLACE INTO texts SELECT seq, ?, ?, ?, ?, ?, ? FROM messages WHERE seq = ?`,
			p.Attachments, p.Inline, p.Snippet, p.Code, p.Link, m.Text, m.Seq)
		if err != nil {
			return 0, err
		}
		added += n
	}
	return added, nil
}

// FindBlocks returns the blocks of the first rows in the span that match an FTS5 expression, in the span's order.
// A block that has several rows is repeated.
func (ix Index) FindBlocks(span Span, expression string, limit int) ([]Span, error) {
	if !span.Newest {
		return ix.queryBlocks(span, expression, limit)
	}
	// FTS5 reads its lists forwards much faster, and that finds all rows of a rare word. For a common one it ends early.
	all, err := ix.queryBlocks(Span{After: span.After, UpTo: span.UpTo}, expression, limit)
	if err != nil || len(all) < limit {
		slices.Reverse(all)
		return all, err
	}
	return ix.queryBlocks(span, expression, limit)
}

func (ix Index) queryBlocks(span Span, expression string, limit int) ([]Span, error) {
	readBlock := func(rows *sql.Rows) (Span, error) {
		rowID, err := column[int64](rows)
		return IndexBlock(rowID), err
	}
	// A row's ID is the seq of the last mail that it covers, which can lie past the end of the span.
	return queryAll(ix.store.readers, readBlock,
		`SELECT rowid FROM grams WHERE grams MATCH ? AND rowid > ? AND rowid <= ? ORDER BY rowid`+span.order()+limitClause,
		expression, span.After, IndexBlock(span.UpTo).UpTo, limit)
}

// IndexedText is a mail's search text. It is empty where it was too long to keep.
type IndexedText struct {
	Seq  int64
	Text string
}

// Texts returns the search texts of the indexed mail in a span, oldest first.
func (ix Index) Texts(span Span) ([]IndexedText, error) {
	read := func(rows *sql.Rows) (row IndexedText, err error) {
		err = rows.Scan(&row.Seq, &row.Text)
		return row, err
	}
	return queryAll(ix.store.readers, read, `SELECT seq, text FROM texts WHERE seq > ? AND seq <= ? ORDER BY seq`,
		span.After, min(span.UpTo, ix.Head()))
}
