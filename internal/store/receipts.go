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
var ErrTaken = errors.New("the mail is no longer free")

// Receipt is the stored outcome of a claim.
type Receipt struct {
	ID         Serial
	Run        string
	Key        string
	Seq        int64 // the mail that was claimed, or 0
	ReleasedAt time.Time
	Body       []byte // JSON, which is the service's business
}

const selectReceipt = `SELECT id, ifnull(run, ''), ifnull(key, ''), seq, released_at, body FROM receipts `

func readReceipt(rows *sql.Rows) (r Receipt, err error) {
	var id, releasedAt int64
	err = rows.Scan(&id, &r.Run, &r.Key, &r.Seq, &releasedAt, &r.Body)
	r.ID, r.ReleasedAt = Serial(id), moment(releasedAt)
	return r, err
}

func receiptByID(db querier, id Serial) (Receipt, error) {
	return first(queryAll(db, readReceipt, selectReceipt+`WHERE id = ?`, int64(id)))
}

func receiptByKey(db querier, key string) (Receipt, error) {
	return first(queryAll(db, readReceipt, selectReceipt+`WHERE key = ?`, key))
}

// Receipt reads one receipt.
func (s *Store) Receipt(id Serial) (Receipt, error) { return receiptByID(s.readers, id) }

// ReceiptByKey reads the receipt of the claim that was made with an idempotency key.
func (s *Store) ReceiptByKey(key string) (Receipt, error) { return receiptByKey(s.readers, key) }

// RunReceipts gives a run's receipts, oldest first.
func (s *Store) RunReceipts(run string) ([]Receipt, error) {
	return queryAll(s.readers, readReceipt, selectReceipt+`WHERE run = ? ORDER BY id`, run)
}

// Claim takes these recipients' copies of the receipt's mail, all or none, and keeps the receipt in the same
// transaction. If the receipt's key was used before, it takes nothing and gives the earlier receipt. A caller whose
// ctx has ended by then takes nothing.
func (s *Store) Claim(ctx context.Context, receipt Receipt, recipients []string) (kept Receipt, err error) {
	err = s.write(0, func(t *tx) (err error) {
		if receipt.Key != "" {
			if kept, err = receiptByKey(t, receipt.Key); !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(recipients) > 1 {
			taken, err := queryAll(t, column[string], `SELECT recipient FROM claims WHERE seq = ?`, receipt.Seq)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(taken, func(recipient string) bool { return slices.Contains(recipients, recipient) }) {
				return ErrTaken
			}
		}
		for _, recipient := range recipients {
			if t.exec(`INSERT OR IGNORE INTO claims SELECT seq, ?, ? FROM messages WHERE seq = ?`, recipient, int64(receipt.ID), receipt.Seq) == 0 {
				return ErrTaken
			}
		}
		t.addReceipt(receipt)
		kept = receipt
		return nil
	})
	return kept, err
}

// AddReceipt keeps the receipt of a claim that got no mail.
func (s *Store) AddReceipt(receipt Receipt) error {
	return s.write(0, func(t *tx) error {
		t.addReceipt(receipt)
		return nil
	})
}

func (t *tx) addReceipt(r Receipt) {
	t.exec(`INSERT INTO receipts VALUES (?, ?, ?, ?, 0, ?)`, int64(r.ID), nullable(t.mentionRun(r.Run)), nullable(r.Key), r.Seq, string(r.Body))
}

// Release gives a claim's mail back, and frees its key. The receipt stays only for a run's report.
func (s *Store) Release(id Serial) (receipt Receipt, err error) {
	err = s.write(0, func(t *tx) (err error) {
		if receipt, err = receiptByID(t, id); err != nil {
			return err
		}
		if receipt.Seq == 0 || !receipt.ReleasedAt.IsZero() {
			return ErrNotFound
		}
		t.exec(`DELETE FROM claims WHERE seq = ? AND receipt = ?`, receipt.Seq, int64(id))
		t.exec(`DELETE FROM receipts WHERE id = ? AND run IS NULL`, int64(id))
		t.exec(`UPDATE receipts SET key = NULL, released_at = ? WHERE id = ?`, millis(message.Now()), int64(id))
		return nil
	})
	return receipt, err
}
