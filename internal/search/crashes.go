package search

import (
	"errors"
	"fmt"

	"github.com/catcher-mail/catcher/internal/message"
)

// Parsing a large mail can get catcher killed where memory is short, and indexing starts again at each start. So the
// index records such a mail before it parses it, and leaves it out once catcher has died on it maxCrashes times.
const (
	riskySize      = batchBytes // a larger mail is the last of its batch
	maxCrashes     = 2
	parsingSetting = "index_parsing" // the mail's seq, and how often its parse has begun
)

// guardParse calls parse, and tells it whether to skip the mail.
func (ix *Index) guardParse(m *message.Summary, parse func(skip bool) error) error {
	if m.Size <= riskySize {
		return parse(false)
	}
	crashes, err := ix.countCrashes(m.Seq)
	if err != nil {
		return err
	}
	if crashes >= maxCrashes {
		ix.log.Error("catcher was killed each time it indexed this mail, so lists show no preview of it; "+
			"give catcher more memory", "message_id", m.ID, "size", m.Size)
		return parse(true)
	}
	if err := ix.db.Settings.Set(parsingSetting, fmt.Append(nil, m.Seq, crashes+1)); err != nil {
		return err
	}
	err = parse(false)
	return errors.Join(err, ix.db.Settings.Set(parsingSetting, fmt.Append(nil, 0, 0)))
}

func (ix *Index) countCrashes(seq int64) (int, error) {
	value, err := ix.db.Settings.Get(parsingSetting)
	if err != nil || value == nil {
		return 0, err
	}
	var recordedSeq int64
	var begun int
	if _, err := fmt.Sscan(string(value), &recordedSeq, &begun); err != nil || recordedSeq != seq {
		return 0, err
	}
	return begun, nil
}
