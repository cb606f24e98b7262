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

// Cursor names a place in this database's order of commits.
func (s *Store) Cursor(seq int64) string { return s.id + "_" + strconv.FormatInt(seq, 10) }

// ParseCursor reads a cursor. One from another database, or from a later state of this one (before a restore from
// backup), means the beginning, so that it hides no mail.
func (s *Store) ParseCursor(cursor string) (seq int64, ok bool) {
	database, digits, _ := strings.Cut(cursor, "_")
	place, err := strconv.ParseUint(digits, 10, 63)
	if err != nil || len(database) != databaseIDLength || strings.Trim(database, letters) != "" {
		return 0, false
	}
	if database != s.id || int64(place) > s.Head() {
		return 0, true
	}
	return int64(place), true
}

// MessageID gives the ID of the mail at seq.
func (s *Store) MessageID(seq int64) string { return s.id + strconv.FormatInt(seq, 10) }

// MessageSeq is the reverse of MessageID. It gives 0 for what is no ID of this database.
func (s *Store) MessageSeq(id string) int64 {
	seq, err := strconv.ParseUint(strings.TrimPrefix(id, s.id), 10, 46)
	if err != nil || s.MessageID(int64(seq)) != id {
		return 0
	}
	return int64(seq)
}

// Serial identifies an inbox or a receipt. Serials rise with time, so new rows go at the end of their tables.
type Serial int64

const serialLength = 12 // enough for microseconds until the year 2099; later ones grow

// NewSerial gives a serial that was never used.
func (s *Store) NewSerial() Serial {
	for {
		last := s.lastID.Load()
		if next := max(last+1, time.Now().UnixMicro()); s.lastID.CompareAndSwap(last, next) {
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

// ParseSerial is the reverse of String. It gives 0 for what is no serial.
func ParseSerial(text string) (n Serial) {
	if len(text) > serialLength+2 {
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
