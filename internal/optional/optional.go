// Package optional converts between zero values and the nil pointers that stand for "not given" or null in JSON.
package optional

import "time"

// Of returns nil for a zero value.
func Of[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrZero returns the zero value for nil.
func OrZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// Millis returns a duration that was given in milliseconds, or a default.
func Millis(ms *int64, otherwise time.Duration) time.Duration {
	if ms == nil {
		return otherwise
	}
	return time.Duration(*ms) * time.Millisecond
}
