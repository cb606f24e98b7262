package store

import (
	"cmp"
	"database/sql"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// Folder is a mailbox as IMAP and POP3 know it.
type Folder struct {
	Name string // whose flags these are
	Key  string // the postings of its mail; empty for all mail
}

// Entry is a mail's state in one folder.
type Entry struct {
	Seq     int64
	Flags   string // with spaces between
	Removed bool
}

// FindEntry gives the place of seq among entries that are in order.
func FindEntry(entries []Entry, seq int64) (int, bool) {
	return slices.BinarySearchFunc(entries, seq, func(e Entry, seq int64) int { return cmp.Compare(e.Seq, seq) })
}

// Generation is a number other than 0 that tells this database's seqs from another's. Some clients read it as signed.
func (s *Store) Generation() uint32 { return max(crc32.ChecksumIEEE([]byte(s.id))>>1, 1) }

// Entries gives a folder's mail in the span, oldest first, without reading a summary.
func (s *Store) Entries(folder Folder, span Span) ([]Entry, error) {
	seqs, err := s.folderSeqs(folder, span)
	if err != nil || len(seqs) == 0 {
		return nil, err
	}
	entries := make([]Entry, len(seqs))
	for i, seq := range seqs {
		entries[i].Seq = seq
	}
	var touched string // one row, as in queryNumbers
	err = queryRow(s.readers, `SELECT ifnull(group_concat(concat(seq, ' ', removed, flags, char(10)), ''), '')
		FROM mailbox_flags WHERE mailbox = ? AND seq > ? AND seq <= ?`, []any{folder.Name, span.After, span.UpTo}, &touched)
	for line := range strings.Lines(touched) {
		digits, state, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		seq, _ := strconv.ParseInt(digits, 10, 64)
		if i, ok := slices.BinarySearch(seqs, seq); ok {
			entries[i].Removed, entries[i].Flags = state[0] == '1', state[1:]
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Removed }), err
}

func (s *Store) folderSeqs(folder Folder, span Span) (seqs []int64, err error) {
	if folder.Key != "" {
		return s.queryNumbers(`SELECT group_concat(seq ORDER BY seq) FROM postings WHERE key = ? AND seq > ? AND seq <= ?`,
			folder.Key, span.After, span.UpTo)
	}
	// A store that has lost only its oldest mail, as to retention or a wipe, need not be walked.
	var oldest, newest, head, gaps int64
	err = queryRow(s.readers, `SELECT ifnull((SELECT min(seq) FROM messages), 1), ifnull((SELECT max(seq) FROM messages), 0), head, gaps
		FROM state`, nil, &oldest, &newest, &head, &gaps)
	if err != nil {
		return nil, err
	}
	if stored := max(head, newest) - gaps; stored != newest-oldest+1 {
		seqs, err = s.queryNumbers(`SELECT group_concat(seq) FROM messages WHERE seq > ? AND seq <= ?`, span.After, span.UpTo)
		slices.Sort(seqs) // group_concat promises no order
		return seqs, err
	}
	first := max(oldest, span.After+1)
	seqs = make([]int64, max(min(newest, span.UpTo)-first+1, 0))
	for i := range seqs {
		seqs[i] = first + int64(i)
	}
	return seqs, nil
}

// queryNumbers reads one group_concat, which is several times quicker to fetch than a row for each number.
func (s *Store) queryNumbers(query string, args ...any) ([]int64, error) {
	var list sql.NullString
	if err := queryRow(s.readers, query, args, &list); err != nil || !list.Valid {
		return nil, err
	}
	all := make([]int64, 0, strings.Count(list.String, ",")+1)
	for digits := range strings.SplitSeq(list.String, ",") {
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return nil, err
		}
		all = append(all, n)
	}
	return all, nil
}

// EntriesAt gives the state of those of these mails that are still in the folder, oldest first.
func (s *Store) EntriesAt(folder Folder, seqs []int64) ([]Entry, error) {
	return entriesAt(s.readers, folder, seqs)
}

func entriesAt(db querier, folder Folder, seqs []int64) ([]Entry, error) {
	return queryAll(db, readEntry, `SELECT m.seq, ifnull(f.flags, '') FROM messages m
		LEFT JOIN mailbox_flags f ON f.seq = m.seq AND f.mailbox = ? WHERE m.seq `+inList+` AND f.removed IS NOT 1 ORDER BY m.seq`,
		folder.Name, numbers(seqs))
}

func readEntry(rows *sql.Rows) (e Entry, err error) {
	err = rows.Scan(&e.Seq, &e.Flags)
	return e, err
}

// ChangeEntries replaces each mail's state by what change makes of it, and gives the IDs of those that changed.
func (s *Store) ChangeEntries(folder Folder, seqs []int64, change func(Entry) Entry) (ids []string, err error) {
	return s.changeEach(seqs, func(t *tx, batch []int64) (changed []int64, err error) {
		entries, err := entriesAt(t, folder, batch)
		for _, before := range entries {
			if after := change(before); after != before {
				t.exec(`INSERT OR REPLACE INTO mailbox_flags VALUES (?, ?, ?, ?)`, before.Seq, folder.Name, after.Flags, after.Removed)
				changed = append(changed, before.Seq)
			}
		}
		return changed, err
	})
}

// Summaries gives those of these mails that are stored, oldest first.
func (s *Store) Summaries(seqs []int64) ([]*message.Summary, error) {
	return s.summaries(s.readers, seqs)
}

// CRLFSizes gives each mail's CRLFSize, in the order asked, and 0 for one that is gone.
func (s *Store) CRLFSizes(seqs []int64) ([]int64, error) {
	return s.queryNumbers(`SELECT group_concat(ifnull(m.size + m.bare_lfs, 0) ORDER BY asked.key)
		FROM json_each(?) asked LEFT JOIN messages m ON m.seq = asked.value`, numbers(seqs))
}
