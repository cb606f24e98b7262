package inbox

import (
	"errors"
	"net/http"

	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/store"
)

// Refusal words any of the service's errors for a caller over HTTP, and logs those that are our own fault.
func (in *Inbox) Refusal(err error) *refusal.Error {
	_, bodyTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case errors.Is(err, ErrTooLarge) || bodyTooLarge:
		return refusal.New(http.StatusRequestEntityTooLarge, "too_large", "The mail is over the limit of %d bytes; raise --max-size.", in.MaxSize())
	case errors.Is(err, ErrFull):
		return refusal.New(http.StatusInsufficientStorage, "disk_full",
			"The disk that holds the database is full. Make room, or set --max-db-size; catcher recovers by itself.")
	case errors.Is(err, store.ErrNotFound):
		return refusal.NotFound("unknown_message", "The message was deleted while it was being read.")
	}
	refused := refusal.Of(err)
	if refused.Status == http.StatusInternalServerError {
		in.log.Error("request failed", "error", err)
	}
	return refused
}
