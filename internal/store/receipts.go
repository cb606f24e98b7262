package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// ErrTaken means that another claim got the mail first, or that it was deleted.
var ErrTaken = errors.New("the mail can no longer be claimed")

// Receipts are the outcomes of claims, with the record of who holds which mail.
type Receipts struct{ store *Store }

// Receipt is the stored outcome of a claim.
type Receipt struct {
	ID         Serial
	Run        string
	Key        string // the Idempotency-Key
	Seq        int64  // the mail that was claimed, or 0
	ReleasedAt time.Time
	Body       []byte // JSON, which the store does not read

	Settles *Inbox // for Claim: the inbox, as the claim saw it, if it named one
}

const selectReceipt = `SELECT id, ifnull(run, ''), ifnull(key, ''), seq, released_at, body FROM receipts `

func readReceipt(rows *sql.Rows) (r Receipt, err error) {
	var id, releasedAt int64
	err = rows.Scan(&id, &r.Run, &r.Key, &r.Seq, &releasedAt, &r.Body)
	r.ID = Serial(id)
	r.ReleasedAt = fromMillis(releasedAt)
	return r, err
}

func receiptByID(db querier, id Serial) (Receipt, error) {
	return first(queryAll(db, readReceipt, selectReceipt+`WHERE id = ?`, int64(id)))
}

func receiptByKey(db querier, key string) (Receipt, error) {
	return first(queryAll(db, readReceipt, selectReceipt+`WHERE key = ?`, key))
}

// Get reads one receipt.
func (rs Receipts) Get(id Serial) (Receipt, error) { return receiptByID(rs.store.readers, id) }

// ByKey reads the receipt of the claim that was made with an idempotency key.
func (rs Receipts) ByKey(key string) (Receipt, error) { return receiptByKey(rs.store.readers, key) }

// OfRun returns a run's receipts, oldest first.
func (rs Receipts) OfRun(run string) ([]Receipt, error) {
	return queryAll(rs.store.readers, readReceipt, selectReceipt+`WHERE run = ? ORDER BY id`, run)
}

// Claim takes these recipients' copies of the receipt's mail, all or none, and keeps the receipt in the same
// transaction. If the receipt's key was used before, it takes nothing and returns the earlier receipt. A caller whose
// ctx has ended by then takes nothing.
func (rs Receipts) Claim(ctx context.Context, receipt Receipt, recipients []string) (kept Receipt, err error) {
	err = rs.store.write(0, func(t *tx) (err error) {
		if receipt.Key != "" {
			kept, err = receiptByKey(t, receipt.Key)
			if !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.claimCopies(receipt, recipients); err != nil {
			return err
		}
		if receipt.Settles != nil {
			if err := t.settle(*receipt.Settles); err != nil {
				return err
			}
		}
		kept = receipt
		return t.addReceipt(receipt)
	})
	return kept, err
}

func (t *tx) claimCopies(receipt Receipt, recipients []string) error {
	// With several copies, a loser must find out before it has inserted any.
	if len(recipients) > 1 {
		claimed, err := queryAll(t, column[string], `SELECT recipient FROM claims WHERE seq = ?`, receipt.Seq)
		if err != nil {
			return err
		}
		for _, recipient := range claimed {
			if slices.Contains(recipients, recipient) {
				return ErrTaken
			}
		}
	}
	for _, recipient := range recipients {
		inserted, err := t.execCount(`INSERT OR IGNORE INTO claims SELECT seq, ?, ? FROM messages WHERE seq = ?`,
			recipient, int64(receipt.ID), receipt.Seq)
		if err != nil {
			return err
		}
		if inserted == 0 {
			return ErrTaken
		}
	}
	return nil
}

// AddFailure keeps the receipt of a claim that got no mail.
func (rs Receipts) AddFailure(receipt Receipt) error {
	return rs.store.write(0, func(t *tx) error { return t.addReceipt(receipt) })
}

func (t *tx) addReceipt(r Receipt) error {
	run, err := t.ensureRun(r.Run)
	if err != nil {
		return err
	}
	return t.exec(`INSERT INTO receipts (id, run, key, seq, body) VALUES (?, ?, ?, ?, ?)`,
		int64(r.ID), nullable(run), nullable(r.Key), r.Seq, string(r.Body))
}

// Unclaim gives a claim's mail back, and frees its key. The receipt stays only for a run's report.
func (rs Receipts) Unclaim(id Serial) (receipt Receipt, err error) {
	err = rs.store.write(0, func(t *tx) (err error) {
		if receipt, err = receiptByID(t, id); err != nil {
			return err
		}
		if receipt.Seq == 0 || !receipt.ReleasedAt.IsZero() {
			return ErrNotFound
		}
		if err := t.exec(`DELETE FROM claims WHERE seq = ? AND receipt = ?`, receipt.Seq, int64(id)); err != nil {
			return err
		}
		if receipt.Run == "" {
			return t.exec(`DELETE FROM receipts WHERE id = ?`, int64(id))
		}
		return t.exec(`UPDATE receipts SET key = NULL, released_at = ? WHERE id = ?`, toMillis(message.Now()), int64(id))
	})
	return receipt, err
}
