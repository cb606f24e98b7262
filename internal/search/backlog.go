package search

import "sync/atomic"

// Reading a mail for one search costs about a third of indexing it. So after a burst the first search reads the
// backlog directly, and answers sooner. Searches that keep coming index it, so that it is not read again and again.

// minBacklog is the least that is worth reading twice, once now and once for the index.
const minBacklog = 256

// backlogReads tracks the searches that read unindexed mail directly.
type backlogReads struct {
	isActive atomic.Bool
	mails    atomic.Int64 // read since the index was last up to date
}

// beginBacklogRead reports whether a search should read the unindexed mail directly. If so, it calls endBacklogRead.
func (ix *Index) beginBacklogRead() bool {
	backlog := ix.db.Head() - ix.db.Index.Head()
	if backlog < minBacklog || ix.backlog.mails.Load() >= backlog/2 {
		return false
	}
	return ix.backlog.isActive.CompareAndSwap(false, true)
}

func (ix *Index) endBacklogRead(mails int) {
	ix.backlog.mails.Add(int64(mails))
	ix.backlog.isActive.Store(false)
}

// IsBacklogBeingRead reports whether indexing in the background would take the cores from a search.
func (ix *Index) IsBacklogBeingRead() bool { return ix.backlog.isActive.Load() }
