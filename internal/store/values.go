package store

import (
	"encoding/json"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// inList is the SQL for a set of numbers that is bound as one value, made by jsonList.
const inList = "IN (SELECT value FROM json_each(?))"

// jsonList encodes a list of plain values, which cannot fail.
func jsonList[T int64 | string | message.LeasedCopy](list []T) string {
	if len(list) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(list)
	return string(text)
}

// decodeList leaves into nil for an empty list, which most are.
func decodeList[L ~[]T, T any](text []byte, into *L) error {
	if string(text) == "[]" {
		return nil
	}
	return json.Unmarshal(text, into)
}

// nullable keeps empty values out of partial indexes.
func nullable(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// toMillis is how a time is stored. The zero time is 0.
func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}
