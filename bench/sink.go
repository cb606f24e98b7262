package main

import (
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/emersion/go-smtp"
)

// A sink counts the webhooks or mails that a server passes on.
type sink struct {
	addr  string
	count atomic.Int64
	last  atomic.Int64 // when the latest came, in Unix nanoseconds
}

type sinkServer interface {
	Serve(net.Listener) error
	Close() error
}

func withSink(newServer func(*sink) sinkServer, use func(*server, *sink) (float64, error)) measure {
	return func(s *server) (float64, error) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return 0, err
		}
		defer listener.Close()
		to := &sink{addr: listener.Addr().String()}
		receiver := newServer(to)
		defer receiver.Close()
		go func() { _ = receiver.Serve(listener) }() // A failure shows as mail that did not arrive.
		return use(s, to)
	}
}

func newWebhookSink(to *sink) sinkServer {
	return &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _ = to.Data(r.Body) })}
}

func newSMTPSink(to *sink) sinkServer {
	return smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return to, nil }))
}

// await waits until want have come, or none has for three seconds.
func (k *sink) await(want int) (arrived int, last time.Time) {
	began := time.Now().UnixNano()
	for k.count.Load() < int64(want) && time.Since(time.Unix(0, max(began, k.last.Load()))) < 3*time.Second {
		time.Sleep(5 * time.Millisecond)
	}
	return int(k.count.Load()), time.Unix(0, k.last.Load())
}

func (k *sink) Data(content io.Reader) error {
	_, err := io.Copy(io.Discard, content)
	if err == nil {
		k.last.Store(time.Now().UnixNano())
		k.count.Add(1)
	}
	return err
}

func (*sink) Mail(string, *smtp.MailOptions) error { return nil }
func (*sink) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (*sink) Reset()                               {}
func (*sink) Logout() error                        { return nil }
