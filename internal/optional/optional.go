// Package optional converts between zero values and the nil pointers that stand for "not given" or null in JSON.
package optional

// Of gives nil for a zero value.
func Of[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrZero gives the zero value for nil.
func OrZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
