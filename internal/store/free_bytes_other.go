//go:build !(linux || darwin || freebsd)

package store

import "math"

// freeBytes is unknown here, so only a failed write tells that the disk is full.
func freeBytes(string) int64 { return math.MaxInt64 }
