package store

import (
	"errors"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// cache holds new rows, since a claim mostly wants an inbox and a mail that were inserted a moment ago. Reading them
// back is slow, because every commit empties the page caches of SQLite's readers.
//
// Only the insert fills the cache. SQLite then reports each row that a write is about to change, and that row is read
// from the database from then on. So no write has to keep the cache true. A row is cached before its commit, but until
// then nobody has its inbox's ID or address, and no span reaches its mail.
type cache struct {
	mail    recentMail
	inboxes recentInboxes
}

func (c *cache) clear() {
	c.mail.clear()
	c.inboxes.clear()
}

// beforeChange is SQLite's pre-update hook. It covers the tables from which summaries and inboxes are read.
func (c *cache) beforeChange(change sqlite.SQLitePreUpdateData) {
	isInsert := change.Op == sqlite3.SQLITE_INSERT
	switch {
	case change.TableName == "inboxes" && !isInsert:
		c.inboxes.markChanged(Serial(change.OldRowID))
	case change.TableName == "messages" && !isInsert:
		c.mail.markChanged(change.OldRowID)
	case change.TableName == "texts" && isInsert:
		c.mail.markChanged(change.NewRowID)
	case change.TableName == "claims" && isInsert:
		c.beforeClaim(change)
	}
}

// beforeClaim reads the mail's seq from the first column, since the table has no row IDs.
func (c *cache) beforeClaim(change sqlite.SQLitePreUpdateData) {
	columns := make([]any, 1)
	err := change.New(columns...)
	seq, isNumber := columns[0].(int64)
	if err != nil || !isNumber {
		c.mail.clear()
		return
	}
	c.mail.markChanged(seq)
}

// setHook sets the writer's pre-update hook, or removes it if hook is nil.
func (w *writer) setHook(hook sqlite.PreUpdateHookFn) error {
	return w.conn.Raw(func(conn any) error {
		conn.(sqlite.HookRegisterer).RegisterPreUpdateHook(hook)
		return nil
	})
}

// withoutCache empties the cache, and runs do without the hook, which would make SQLite empty a table row by row.
// do must not add mail or an inbox.
func (t *tx) withoutCache(do func() error) (err error) {
	t.store.cache.clear()
	if err := t.setHook(nil); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.setHook(t.store.cache.beforeChange)) }()
	return do()
}
