package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// serverTimeout bounds every wait for a server.
const serverTimeout = 5 * time.Minute

// A product is one kind of server: how to start it, and the requests that many rows send to it.
type product struct {
	name      string
	measureOf func(row) measure
	command   func(ctx context.Context, s *server) *exec.Cmd
	readyPath string
	eventPath string // a WebSocket that announces each mail

	storeFactor int // if set, its store has this many times a row's mails

	byRecipient func(address string) string // the path that lists mail for an address
	byWord      func(word string) string    // the path that searches; nil if there is no search
	message     func(address, id string) string
}

// A server is a running product with its own ports and data.
type server struct {
	*product
	smtpAddr, httpAddr string
	imapAddr, pop3Addr string
	dir                string
	http               *httpClient

	mails     *generator
	stored    int // the store began with the generator's mails 0 to stored-1
	roundTime time.Duration
	serial    atomic.Int64

	newProcess func() *exec.Cmd
	process    *os.Process
	exited     chan struct{}
}

func newServer(ctx context.Context, p *product, parent string, mailboxes bool) (*server, error) {
	s := &server{product: p}
	s.newProcess = func() *exec.Cmd {
		cmd := p.command(ctx, s)
		if mailboxes {
			cmd.Env = append(cmd.Env, mailboxSettings(s)...)
		}
		return cmd
	}
	err := reservePorts(&s.smtpAddr, &s.httpAddr, &s.imapAddr, &s.pop3Addr)
	if err != nil {
		return nil, err
	}
	s.dir, err = os.MkdirTemp(parent, p.name)
	if err != nil {
		return nil, err
	}
	s.http = newHTTPClient(s.httpAddr)
	return s, s.start()
}

// reservePorts sets each address to a different free loopback port.
func reservePorts(addresses ...*string) error {
	for _, address := range addresses {
		probe, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer probe.Close()
		*address = probe.Addr().String()
	}
	return nil
}

// The caller's own settings, such as retention or a relay, must not reach the servers.
var serverSetting = regexp.MustCompile(`^(CATCHER|MP|MH|INBUCKET)_`)

// start returns once both SMTP and HTTP answer. After stop the server has its old data, and after discard none.
func (s *server) start() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.newProcess()
	cmd.Dir = s.dir
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.Env = append(slices.DeleteFunc(os.Environ(), serverSetting.MatchString), cmd.Env...)
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process = cmd.Process
	s.exited = exited
	go func() {
		_ = cmd.Wait() // Most end by our own signal.
		close(exited)
	}()
	for deadline := time.Now().Add(serverTimeout); !s.ready(); {
		if time.Now().After(deadline) {
			s.stop(syscall.SIGKILL)
		}
		select {
		case <-exited:
			output, _ := os.ReadFile(log.Name())
			return fmt.Errorf("%s did not start: %s", s.name, output)
		case <-time.After(time.Millisecond):
		}
	}
	return nil
}

func (s *server) ready() bool {
	if _, err := s.http.call(get(s.readyPath), http.StatusOK, nil); err != nil {
		return false
	}
	conn, err := dialSMTP(s.smtpAddr)
	return err == nil && conn.quit() == nil
}

func (s *server) stop(signal syscall.Signal) {
	s.http.closeIdle()
	_ = s.process.Signal(signal) // It may have ended already.
	select {
	case <-s.exited:
	case <-time.After(serverTimeout):
		s.stop(syscall.SIGKILL)
	}
}

// discard ends the server and removes its data, before the kernel spends time on writing it out.
func (s *server) discard() {
	s.stop(syscall.SIGKILL)
	_ = os.RemoveAll(s.dir) // What is left goes with the run's folder.
}

func (s *server) residentMB() (float64, error) {
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(s.process.Pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("ask ps for resident memory: %w", err)
	}
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	return kib * 1024 / 1e6, err
}
