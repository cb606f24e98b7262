//go:build !linux

package main

// dropRoot does nothing, because the image runs only on Linux.
func (s *server) dropRoot() error { return nil }
