// Package socket sends JSON frames over a WebSocket, for the handlers that stream events.
package socket

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/problem"
)

const (
	writeTimeout = time.Minute
	closeTimeout = time.Second
	readLimit    = 4096             // clients have nothing to send
	pingInterval = 25 * time.Second // proxies commonly drop a connection that is idle for a minute
)

// Serve upgrades the request and sends the frames that next returns, until next fails or the client disconnects.
func Serve(w http.ResponseWriter, r *http.Request, next func(context.Context) ([]any, error)) {
	upgrader := websocket.Upgrader{
		CheckOrigin: func(*http.Request) bool { return true }, // package guard checks it for every route
		Error:       writeUpgradeError,
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has sent the response
	}
	ctx, cancel := context.WithCancel(r.Context())
	var goroutines sync.WaitGroup
	defer goroutines.Wait()
	defer conn.Close()
	defer cancel()

	goroutines.Go(func() {
		readUntilClosed(conn)
		cancel()
	})
	goroutines.Go(func() { ping(ctx, conn) })

	for {
		frames, err := next(ctx)
		if err != nil {
			writeClose(ctx, conn, err)
			return
		}
		for _, frame := range frames {
			if err := writeFrame(conn, frame); err != nil {
				return
			}
		}
	}
}

func writeUpgradeError(w http.ResponseWriter, _ *http.Request, status int, reason error) {
	problem.New(status, "not_a_websocket",
		"This route is a WebSocket; a proxy must pass on the Upgrade header (%v).", reason).Write(w)
}

// readUntilClosed discards what the client sends. Reading is the only way to notice that it has disconnected.
func readUntilClosed(conn *websocket.Conn) {
	conn.SetReadLimit(readLimit)
	for {
		if _, _, err := conn.ReadMessage(); err != nil {
			return
		}
	}
}

func writeFrame(conn *websocket.Conn, frame any) error {
	if err := conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	w, err := conn.NextWriter(websocket.TextMessage)
	if err != nil {
		return err
	}
	if err := (jsonstream.Encoder{EscapeHTML: true}).Encode(w, frame); err != nil {
		return err
	}
	return w.Close()
}

// writeClose tells the client, if it is still connected, the name of the error that ended the stream.
func writeClose(ctx context.Context, conn *websocket.Conn, cause error) {
	code := websocket.ClosePolicyViolation
	if ctx.Err() != nil {
		code = websocket.CloseGoingAway
	}
	payload := websocket.FormatCloseMessage(code, problem.From(cause).Name)
	_ = conn.WriteControl(websocket.CloseMessage, payload, time.Now().Add(closeTimeout))
}

func ping(ctx context.Context, conn *websocket.Conn) {
	ticks := time.Tick(pingInterval)
	for {
		select {
		case <-ticks:
			// On failure, readUntilClosed notices the dead connection.
			_ = conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout))
		case <-ctx.Done():
			return
		}
	}
}
