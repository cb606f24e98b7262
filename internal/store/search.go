package store

import (
	"database/sql"
	"slices"

	"github.com/catcher-mail/catcher/internal/match"
)

// indexed tests the mail of those blocks in which the search index finds the expression.
func (sc *scan) indexed(rest Span, expression string) error {
	for size := 8; !rest.empty() && !sc.done; size = min(4*size, 2048) {
		// A row's number is the seq of the last mail that it covers, which can lie past the end of the span.
		rows, err := queryAll(sc.store.readers, column[int64],
			`SELECT rowid FROM grams WHERE grams MATCH ? AND rowid > ? AND rowid <= ? ORDER BY rowid`+rest.order()+` LIMIT CAST(? AS INTEGER)`,
			expression, rest.After, blockOf(rest.UpTo).UpTo, size)
		if err != nil {
			return err
		}
		for _, row := range rows {
			block := blockOf(row)
			block = Span{max(block.After, rest.After), min(block.UpTo, rest.UpTo), rest.Newest}
			if block.empty() || sc.done {
				continue
			}
			if err := sc.block(block); err != nil {
				return err
			}
			if rest.Newest {
				rest.UpTo = block.After
			} else {
				rest.After = block.UpTo
			}
		}
		if len(rows) < size {
			break
		}
	}
	return nil
}

// block sifts a block by its texts, and reads summaries only for the mail that is left.
func (sc *scan) block(block Span) error {
	type indexedText struct {
		seq  int64
		text string
	}
	all, err := queryAll(sc.store.readers, func(rows *sql.Rows) (row indexedText, err error) {
		err = rows.Scan(&row.seq, &row.text)
		return row, err
	}, `SELECT seq, text FROM texts WHERE seq > ? AND seq <= ?`, block.After, block.UpTo)
	if err != nil {
		return err
	}
	var seqs []int64
	var texts [blockSize]string
	for _, row := range all {
		if tooLongToKeep := row.text == ""; tooLongToKeep || sc.Term.ByText(row.text) != match.No {
			seqs, texts[row.seq%blockSize] = append(seqs, row.seq), row.text
		}
	}
	if seqs == nil {
		return sc.ctx.Err()
	}
	summaries, err := sc.store.summaries(sc.store.readers, seqs)
	if block.Newest {
		slices.Reverse(summaries)
	}
	for i := 0; i < len(summaries) && err == nil && !sc.done; i++ {
		m := match.NewMail(summaries[i], sc.store)
		if text := texts[m.Seq%blockSize]; text != "" {
			m.WithSearchText(text)
		}
		err = sc.test(m)
	}
	return err
}
