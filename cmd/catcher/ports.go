package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"syscall"
)

// port is a flag that holds an address to listen on.
type port struct {
	flag    string
	address address // empty if the port is off
}

func (c *Config) ports() []port {
	return []port{
		{"smtp", address(c.SMTP)},
		{"http", c.HTTP},
		{"ui-bind-addr", c.uiAddress},
		{"starttls", c.StartTLS},
		{"smtps", c.SMTPS},
		{"providers", c.Providers},
		{"providers-tls", c.ProvidersTLS},
		{"imap", c.IMAP},
		{"pop3", c.POP3},
	}
}

func (s *server) listenOnAllPorts() error {
	s.listeners = map[string]net.Listener{}
	for _, port := range s.config.ports() {
		if port.address == "" {
			continue
		}
		listener, err := listen(port.address)
		if errors.Is(err, syscall.EADDRINUSE) {
			return fmt.Errorf("%s is already in use: stop the program that has it, or choose another port with --%s",
				port.address, port.flag)
		}
		if err != nil {
			return fmt.Errorf("%w; choose another address with --%s", err, port.flag)
		}
		s.listeners[port.flag] = listener
	}
	return nil
}

func listen(at address) (net.Listener, error) {
	if path, mode, isSocket := at.socket(); isSocket {
		return listenOnSocket(path, mode)
	}
	// Keep-alive probes would cost four system calls for each connection. Idle timeouts do their job.
	network := net.ListenConfig{KeepAlive: -1}
	return network.Listen(context.Background(), "tcp", string(at))
}

// isOpenBeyondLoopback reports whether other machines can reach a flag's port.
func (s *server) isOpenBeyondLoopback(flag string) bool {
	bound, err := netip.ParseAddrPort(string(s.bound(flag)))
	return err == nil && !bound.Addr().IsLoopback()
}

// bound returns the address that a flag's port listens on, or "" if it is off.
func (s *server) bound(flag string) address {
	listener, isOn := s.listeners[flag]
	if !isOn {
		return ""
	}
	return address(listener.Addr().String())
}

// serveFunc serves one protocol on a listener until the context ends.
type serveFunc func(context.Context, net.Listener) error

// serve adds a task that serves a flag's port, unless the port is off.
func (s *server) serve(flag string, serve serveFunc) {
	listener, isOn := s.listeners[flag]
	if isOn {
		s.tasks = append(s.tasks, func(ctx context.Context) error { return serve(ctx, listener) })
	}
}

// withTLS adds TLS from the first byte, unless config is nil.
func withTLS(config *tls.Config, serve serveFunc) serveFunc {
	if config == nil {
		return serve
	}
	return func(ctx context.Context, listener net.Listener) error {
		return serve(ctx, tls.NewListener(listener, config))
	}
}
