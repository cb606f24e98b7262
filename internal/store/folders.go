package store

import (
	"database/sql"
	"hash/crc32"
)

// Folders hold what IMAP and POP3 clients have done to mail.
type Folders struct{ store *Store }

// Folder is one account's mail.
type Folder struct {
	Name       string // whose flags these are
	PostingKey string // empty for all mail
}

// Entry is a mail's state in one folder.
type Entry struct {
	Seq     int64
	Flags   string // with spaces between
	Removed bool
}

// Generation is a number other than 0 that tells this database's seqs from another's. Some clients read it as signed.
func (fs Folders) Generation() uint32 { return max(crc32.ChecksumIEEE([]byte(fs.store.id))>>1, 1) }

// joinFlags takes the folder's name, and leaves out the mail m that was removed from it.
const joinFlags = ` m LEFT JOIN folder_flags f ON f.seq = m.seq AND f.folder = ? WHERE f.removed IS NOT 1 `

// Entries returns a folder's mail in the span, oldest first.
func (fs Folders) Entries(folder Folder, span Span) ([]Entry, error) {
	const columns = `SELECT m.seq, ifnull(f.flags, '') FROM `
	const inSpan = `AND m.seq > ? AND m.seq <= ? ORDER BY m.seq`
	if folder.PostingKey == "" {
		return queryAll(fs.store.readers, readEntry, columns+`messages`+joinFlags+inSpan, folder.Name, span.After, span.UpTo)
	}
	return queryAll(fs.store.readers, readEntry, columns+`postings`+joinFlags+`AND m.key = ? `+inSpan,
		folder.Name, folder.PostingKey, span.After, span.UpTo)
}

// EntriesAt returns the state of those of these mails that are still in the folder, oldest first.
func (fs Folders) EntriesAt(folder Folder, seqs []int64) ([]Entry, error) {
	return entriesAt(fs.store.readers, folder, seqs)
}

func entriesAt(db querier, folder Folder, seqs []int64) ([]Entry, error) {
	return queryAll(db, readEntry,
		`SELECT m.seq, ifnull(f.flags, '') FROM messages`+joinFlags+`AND m.seq `+inList+` ORDER BY m.seq`,
		folder.Name, jsonList(seqs))
}

func readEntry(rows *sql.Rows) (e Entry, err error) {
	err = rows.Scan(&e.Seq, &e.Flags)
	return e, err
}

// Change replaces each mail's state by what change makes of it, and returns the IDs of those that changed.
func (fs Folders) Change(folder Folder, seqs []int64, change func(Entry) Entry) (ids []string, err error) {
	return fs.store.changeInBatches(seqs, func(t *tx, batch []int64) (changed []int64, err error) {
		entries, err := entriesAt(t, folder, batch)
		if err != nil {
			return nil, err
		}
		for _, before := range entries {
			after := change(before)
			if after == before {
				continue
			}
			err := t.exec(`INSERT OR REPLACE INTO folder_flags VALUES (?, ?, ?, ?)`,
				before.Seq, folder.Name, after.Flags, after.Removed)
			if err != nil {
				return nil, err
			}
			changed = append(changed, before.Seq)
		}
		return changed, nil
	})
}

// CRLFSizes returns each mail's CRLFSize, in the order asked, and 0 for one that is gone.
func (fs Folders) CRLFSizes(seqs []int64) ([]int64, error) {
	return queryAll(fs.store.readers, column[int64], `SELECT ifnull(m.size + m.bare_lfs, 0)
		FROM json_each(?) asked LEFT JOIN messages m ON m.seq = asked.value ORDER BY asked.key`, jsonList(seqs))
}
