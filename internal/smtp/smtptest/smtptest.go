// Package smtptest is a plain go-smtp server for testing the code that sends mail.
package smtptest

import (
	"io"
	"net"
	"reflect"
	"sync"
	"testing"

	gosmtp "github.com/emersion/go-smtp"
)

// Mail is one mail that the server accepted.
type Mail struct {
	From    string
	To      []string
	Content string
}

// Replies lists, for a recipient, the refusals that its first RCPT commands get. Later ones are accepted.
type Replies map[string][]gosmtp.SMTPError

// Server listens on a loopback port, with neither TLS nor AUTH.
type Server struct {
	Address string

	mu      sync.Mutex
	replies Replies
	mails   []Mail
}

// Start starts a server, which is stopped when the test ends.
func Start(t testing.TB, replies Replies) *Server {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: l.Addr().String(), replies: replies}
	server := gosmtp.NewServer(gosmtp.BackendFunc(func(*gosmtp.Conn) (gosmtp.Session, error) {
		return &session{server: s}, nil
	}))
	server.EnableSMTPUTF8 = true

	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(l) }) // a failure shows in the sender
	t.Cleanup(func() {
		server.Close()
		l.Close() // in case Serve has not begun
		serving.Wait()
	})
	return s
}

// Mails returns the mails accepted so far.
func (s *Server) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mails
}

// WantMails fails the test unless exactly these mails have been accepted.
func (s *Server) WantMails(t testing.TB, want ...Mail) {
	t.Helper()
	if got := s.Mails(); !reflect.DeepEqual(got, want) {
		t.Errorf("the server got %q, want %q", got, want)
	}
}

type session struct {
	server *Server
	mail   Mail
}

func (s *session) Mail(from string, _ *gosmtp.MailOptions) error {
	s.mail = Mail{From: from}
	return nil
}

func (s *session) Rcpt(to string, _ *gosmtp.RcptOptions) error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if refusals := s.server.replies[to]; len(refusals) > 0 {
		s.server.replies[to] = refusals[1:]
		return &refusals[0]
	}
	s.mail.To = append(s.mail.To, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	content, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	s.mail.Content = string(content)
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.mails = append(s.server.mails, s.mail)
	return nil
}

func (s *session) Reset()        {}
func (s *session) Logout() error { return nil }
