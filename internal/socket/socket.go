// Package socket pushes JSON frames down a WebSocket, for the doors that stream events.
package socket

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/catcher-mail/catcher/internal/refusal"
)

const (
	writeTimeout = time.Minute
	pingInterval = 25 * time.Second // proxies commonly drop a connection after a silent minute
)

// Serve upgrades the request and sends what next gives, until next fails or the client goes. The Origin check is the
// guard's, which stands before every route.
func Serve(w http.ResponseWriter, r *http.Request, next func(context.Context) ([]any, error)) {
	upgrader := websocket.Upgrader{
		CheckOrigin: func(*http.Request) bool { return true },
		Error: func(w http.ResponseWriter, _ *http.Request, status int, reason error) {
			refusal.New(status, "not_a_websocket", "This route is a WebSocket; a proxy must pass on the Upgrade header (%v).", reason).Write(w)
		},
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer conn.Close()
	defer cancel()

	helpers.Go(func() {
		defer cancel()
		conn.SetReadLimit(4096)
		for err := error(nil); err == nil; {
			_, _, err = conn.ReadMessage() // only reading notices that the client has gone
		}
	})
	helpers.Go(func() { ping(ctx, conn) })

	for {
		frames, err := next(ctx)
		if err != nil {
			code, reason := websocket.ClosePolicyViolation, refusal.Of(err).Name
			if ctx.Err() != nil {
				code = websocket.CloseGoingAway
			}
			_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(time.Second))
			return
		}
		for _, frame := range frames {
			if conn.SetWriteDeadline(time.Now().Add(writeTimeout)) != nil || conn.WriteJSON(frame) != nil {
				return
			}
		}
	}
}

func ping(ctx context.Context, conn *websocket.Conn) {
	for ticks := time.Tick(pingInterval); ; {
		select {
		case <-ticks:
			_ = conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout)) // the reader sees a dead connection
		case <-ctx.Done():
			return
		}
	}
}
