package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

const socketPrefix = "unix:"

// socketSyntax is Mailpit's: a path, then optionally the file's mode in octal.
var socketSyntax = regexp.MustCompile(`^unix:(.+?)(?::([0-7]{3,4}))?$`)

// smtpAddress is an address, or a Unix socket such as unix:/run/mail.sock:666.
type smtpAddress address

func (a *smtpAddress) UnmarshalText(text []byte) error {
	if value := strings.TrimSpace(string(text)); socketSyntax.MatchString(value) {
		*a = smtpAddress(value)
		return nil
	}
	return (*address)(a).UnmarshalText(text)
}

// local returns what a sender on this machine dials.
func (a smtpAddress) local() string {
	if path, _, isSocket := address(a).socket(); isSocket {
		return socketPrefix + path
	}
	return address(a).local()
}

// socket returns the path and mode of a Unix socket. Without a mode, only its owner may use it.
func (a address) socket() (path string, mode fs.FileMode, isSocket bool) {
	parts := socketSyntax.FindStringSubmatch(string(a))
	if parts == nil {
		return "", 0, false
	}
	bits, err := strconv.ParseUint(parts[2], 8, 32)
	if err != nil {
		return parts[1], 0o600, true
	}
	return parts[1], fs.FileMode(bits), true
}

func listenOnSocket(path string, mode fs.FileMode) (net.Listener, error) {
	removeDeadSocket(path)
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, mode); err != nil {
		return nil, errors.Join(fmt.Errorf("set the socket's mode: %w", err), listener.Close())
	}
	return listener, nil
}

// removeDeadSocket removes the socket that a killed server has left. It leaves any other file.
func removeDeadSocket(path string) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Type() != fs.ModeSocket {
		return
	}
	conn, err := net.Dial("unix", path)
	if err == nil {
		_ = conn.Close()
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		_ = os.Remove(path) // if this fails, so does Listen
	}
}
