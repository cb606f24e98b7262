package main

import (
	"log/slog"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// goShare is the part of a container's memory that Go may use. SQLite's caches and the kernel's buffers need the rest.
const goShare = 0.7

// limitMemory makes the garbage collector keep within the container's limit, unless GOMEMLIMIT is set.
func limitMemory(log *slog.Logger) {
	if _, err := memlimit.Set(memlimit.WithRatio(goShare)); err != nil {
		log.Debug("no memory limit was found", "error", err)
	}
}
