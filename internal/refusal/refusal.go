// Package refusal is the error for a request that cannot be served as asked: a stable name, and what to do about it.
package refusal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Error is safe to show to the caller. As JSON it is an RFC 9457 problem.
type Error struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Name   string `json:"error" doc:"A stable name for the cause, such as no_boundary."`
	Detail string `json:"detail" doc:"What happened and what to do."`
}

// New makes a refusal with the HTTP status that fits it.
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

// Of gives any error as a refusal. One that is our own fault has status 500.
func Of(err error) *Error {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused
	}
	if errors.Is(err, context.Canceled) {
		// Only a shutdown cancels a request whose caller is still listening.
		return New(http.StatusServiceUnavailable, "shutting_down", "catcher is stopping; try again once it is back.")
	}
	return New(http.StatusInternalServerError, "internal_error", "%v", err)
}

func (e *Error) Error() string { return e.Detail }

// GetStatus and ContentType tell the API framework how to send the refusal.
func (e *Error) GetStatus() int { return e.Status }

func (e *Error) ContentType(string) string { return "application/problem+json" }

// Write sends the refusal as the whole response.
func (e *Error) Write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", e.ContentType(""))
	w.WriteHeader(e.Status)
	_ = json.NewEncoder(w).Encode(e) // fails only when the caller has gone
}
