// Package problem is the error for a request that cannot be served as asked: a stable name, and what to do about it.
package problem

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
)

// Error is safe to show to the caller. As JSON it is an RFC 9457 problem.
type Error struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Name   string `json:"error" doc:"A stable name for the cause, such as no_boundary."`
	Detail string `json:"detail" doc:"What happened and what to do."`

	cause error
}

// New makes a problem with any HTTP status.
func New(status int, name, format string, args ...any) *Error {
	return &Error{Status: status, Title: http.StatusText(status), Name: name, Detail: fmt.Sprintf(format, args...)}
}

// Invalid refuses a value that the caller gave.
func Invalid(name, format string, args ...any) *Error {
	return New(http.StatusUnprocessableEntity, name, format, args...)
}

// NotFound refuses a name or ID that stands for nothing.
func NotFound(name, format string, args ...any) *Error {
	return New(http.StatusNotFound, name, format, args...)
}

// Conflict refuses a request that the present state or settings do not allow.
func Conflict(name, format string, args ...any) *Error {
	return New(http.StatusConflict, name, format, args...)
}

// Gone refuses the use of something that has ended.
func Gone(name, format string, args ...any) *Error {
	return New(http.StatusGone, name, format, args...)
}

// TooLarge refuses input that is over a limit.
func TooLarge(name, format string, args ...any) *Error {
	return New(http.StatusRequestEntityTooLarge, name, format, args...)
}

// CausedBy returns a copy in which errors.Is finds cause.
func (e *Error) CausedBy(cause error) *Error {
	wrapped := *e
	wrapped.cause = cause
	return &wrapped
}

// From returns any error as a problem. One that is catcher's own fault has status 500.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return TooLarge("too_large", "The request is over the limit of %d bytes; raise --max-size.", tooLarge.Limit)
	}
	if errors.Is(err, context.Canceled) {
		// Only a shutdown cancels a request whose caller is still listening.
		return New(http.StatusServiceUnavailable, "shutting_down", "catcher is stopping; try again once it is back.")
	}
	return New(http.StatusInternalServerError, "internal_error", "%v", err)
}

// Logged is From, and also logs an error that is catcher's own fault.
func Logged(log *slog.Logger, err error) *Error {
	answer := From(err)
	if answer.Status == http.StatusInternalServerError {
		log.Error("request failed", "error", err)
	}
	return answer
}

func (e *Error) Error() string { return e.Detail }

func (e *Error) Unwrap() error { return e.cause }

// GetStatus tells the API framework which status to send.
func (e *Error) GetStatus() int { return e.Status }

// ContentType tells the API framework which media type to send.
func (e *Error) ContentType(string) string { return "application/problem+json" }

// Write sends the problem as the whole response.
func (e *Error) Write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", e.ContentType(""))
	w.WriteHeader(e.Status)
	_ = json.NewEncoder(w).Encode(e) // fails only when the caller has gone
}
