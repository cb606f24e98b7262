package store

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

const (
	databaseIDLength = 8
	// letters has no digits, which a test could take for a code, and no vowels, which could spell a word.
	letters = "bcdfghjklmnpqrstvwxz"
)

// RandomLetters makes a name that is unlikely to repeat. It is no secret.
func RandomLetters(n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = letters[rand.IntN(len(letters))]
	}
	return string(out)
}

// Cursor returns the public form of a sequence number of this database.
func (s *Store) Cursor(seq int64) string { return s.id + "_" + strconv.FormatInt(seq, 10) }

// ParseCursor reads a cursor. One from another database, or from a later state of this one (before a restore from
// backup), means the beginning, so that it hides no mail.
func (s *Store) ParseCursor(cursor string) (seq int64, ok bool) {
	database, digits, _ := strings.Cut(cursor, "_")
	number, err := strconv.ParseUint(digits, 10, 63)
	if err != nil || len(database) != databaseIDLength || strings.Trim(database, letters) != "" {
		return 0, false
	}
	if database != s.id || int64(number) > s.Head() {
		return 0, true
	}
	return int64(number), true
}

// MessageID returns the ID of the mail at seq.
func (s *Store) MessageID(seq int64) string { return s.id + strconv.FormatInt(seq, 10) }

// MessageSeq is the reverse of MessageID. It returns 0 for what is no ID of this database.
func (s *Store) MessageSeq(id string) int64 {
	seq, err := strconv.ParseUint(strings.TrimPrefix(id, s.id), 10, 46)
	if err != nil || s.MessageID(int64(seq)) != id {
		return 0
	}
	return int64(seq)
}

// MessageSeqs is MessageSeq for each ID.
func (s *Store) MessageSeqs(ids []string) []int64 {
	seqs := make([]int64, len(ids))
	for i, id := range ids {
		seqs[i] = s.MessageSeq(id)
	}
	return seqs
}

// Serial identifies an inbox or a receipt. It is the microsecond at which that was made, so new rows go at the end of
// their tables.
type Serial int64

// maxSerialLength keeps ParseSerial from overflowing. Serials have 12 letters until the year 2099.
const maxSerialLength = 14

// NewSerial returns a serial that was never used.
func (s *Store) NewSerial() Serial {
	for {
		last := s.lastSerial.Load()
		next := max(last+1, time.Now().UnixMicro())
		if s.lastSerial.CompareAndSwap(last, next) {
			return Serial(next)
		}
	}
}

func (n Serial) String() string {
	var out [16]byte
	i := len(out)
	for ; n > 0; n /= Serial(len(letters)) {
		i--
		out[i] = letters[n%Serial(len(letters))]
	}
	return string(out[i:])
}

// ParseSerial is the reverse of String. It returns 0 for what is no serial.
func ParseSerial(text string) (n Serial) {
	if len(text) > maxSerialLength {
		return 0
	}
	for _, r := range text {
		digit := strings.IndexRune(letters, r)
		if digit < 0 {
			return 0
		}
		n = n*Serial(len(letters)) + Serial(digit)
	}
	return n
}
