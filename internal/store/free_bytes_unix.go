//go:build linux || darwin || freebsd

package store

import (
	"math"
	"os"
	"syscall"
)

// freeBytes returns how much we may still write to a folder's disk. If that is unknown, a failed write will tell.
func freeBytes(folder string) int64 {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(folder, &disk); err != nil || disk.Blocks == 0 {
		return math.MaxInt64
	}
	blocks := float64(disk.Bavail)
	if os.Geteuid() == 0 {
		blocks = float64(disk.Bfree) // includes the blocks that are kept for root
	}
	const plenty = 1 << 60 // network file systems report sizes that overflow
	return int64(min(blocks*float64(disk.Bsize), plenty))
}
