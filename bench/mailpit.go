package main

import (
	"context"
	"net/http"
	"net/url"
	"os/exec"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

func mailpitProduct(binary string) *product {
	return &product{
		name:      "Mailpit",
		measureOf: func(r row) measure { return r.mailpit },
		command: func(ctx context.Context, s *server) *exec.Cmd {
			return exec.CommandContext(ctx, binary, "--smtp", s.smtpAddr, "--listen", s.httpAddr, "--pop3", s.pop3Addr,
				"--database", "mail.db", "--max", "0", "--disable-version-check", "--smtp-disable-rdns", "--quiet")
		},
		readyPath:   "/readyz",
		eventPath:   "/api/events",
		byRecipient: mailpitByRecipient,
		byWord:      mailpitSearch,
		message:     mailpitMessage,
	}
}

const mailpitNewest = "/api/v1/messages"

func mailpitSearch(query string) string { return "/api/v1/search?query=" + url.QueryEscape(query) }

func mailpitByRecipient(address string) string { return mailpitSearch("to:" + address) }

func mailpitMessage(_, id string) string { return "/api/v1/message/" + id }

// mailpitAfter avoids RFC 3339, which Mailpit 1.30 fails to parse and then ignores.
func mailpitAfter(t time.Time) string {
	return `after:"` + t.Format("2006-01-02 15:04:05.000 -0700") + `"`
}

// mailpitHandoff timeQuery by address, as Mailpit's client libraries do, but searches and fetches in one request.
func mailpitHandoff(s *server, m *mail) (string, error) {
	return mailpitHandoffWithin(s, m, "")
}

// mailpitBoundedHandoff also names the time at which it began, which spares Mailpit a scan of its whole store.
func mailpitBoundedHandoff(s *server, m *mail) (string, error) {
	return mailpitHandoffWithin(s, m, " "+mailpitAfter(time.Now()))
}

func mailpitHandoffWithin(s *server, m *mail, bound string) (string, error) {
	address := s.newAddress()
	if err := s.sendOne(address, m); err != nil {
		return "", err
	}
	return mailpitCode(s, mailpitMessage(address, "latest")+"?query="+url.QueryEscape("to:"+address+bound))
}

// mailpitEventHandoffs never searches: one shared WebSocket tells each test the ID of its mail.
func mailpitEventHandoffs(s *server) (float64, error) {
	events, err := s.subscribe()
	if err != nil {
		return 0, err
	}
	var (
		waiting sync.Map // address to chan string
		readErr error
	)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		readErr = dispatchEvents(events, &waiting)
	}()
	defer func() {
		events.Close()
		<-ended
	}()
	return handoffs(func(s *server, m *mail) (string, error) {
		address, arrived := s.newAddress(), make(chan string, 1)
		waiting.Store(address, arrived)
		if err := s.sendOne(address, m); err != nil {
			return "", err
		}
		select {
		case id := <-arrived:
			return mailpitCode(s, mailpitMessage(address, id))
		case <-ended:
			return "", readErr
		}
	})(s)
}

// dispatchEvents passes each new mail's ID to whoever waits for its recipient, until the socket ends.
func dispatchEvents(events *websocket.Conn, waiting *sync.Map) error {
	for {
		var event struct {
			Data struct {
				ID string
				To []struct{ Address string }
			}
		}
		if err := events.ReadJSON(&event); err != nil {
			return err
		}
		for _, to := range event.Data.To {
			if arrived, ok := waiting.LoadAndDelete(to.Address); ok {
				arrived.(chan string) <- event.Data.ID
			}
		}
	}
}

func mailpitCode(s *server, path string) (string, error) {
	var message struct{ Text string }
	_, err := s.http.call(get(path), http.StatusOK, &message)
	return codeIn(message.Text), err
}
