package shell

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/client"
)

// Wait is a flag such as 30s. It converts to the client's waits: zero if it was not given, and NoWait for 0.
type Wait time.Duration

func (w *Wait) UnmarshalText(text []byte) error {
	value := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		value += "s" // as sleep and timeout read a number
	}
	d, err := time.ParseDuration(value)
	if err != nil || d < 0 {
		return fmt.Errorf("%q is not a duration such as 500ms, 30s or 2m", text)
	}
	if d == 0 {
		d = client.NoWait
	}
	*w = Wait(d)
	return nil
}
