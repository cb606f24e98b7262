package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// cpuTime is how long the server's threads have run. Only Linux tells, in /proc.
func (s *server) cpuTime() (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Pid))
	if err != nil {
		return 0, fmt.Errorf("read the server's CPU time: %w", err)
	}
	// See proc_pid_stat(5). The fields are counted from after the command's name, which may have spaces.
	const userField, systemField, tick = 11, 12, 10 * time.Millisecond
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	user, userErr := strconv.Atoi(fields[userField])
	system, systemErr := strconv.Atoi(fields[systemField])
	return time.Duration(user+system) * tick, errors.Join(userErr, systemErr)
}

// cpuPerHandoff is the server's CPU time during a round of handoffs, for each one.
func cpuPerHandoff(handoff handoffFunc) measure {
	return func(s *server) (float64, error) {
		before, err := s.cpuTime()
		if err != nil {
			return 0, err
		}
		q, err := runHandoffs(s, handoff)
		if err != nil {
			return 0, err
		}
		after, err := s.cpuTime()
		return inMilliseconds(after-before) / float64(q.done()), err
	}
}
