package socket_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/socket"
)

// start serves a socket whose frames come from next. The channel is closed when Serve has returned.
func start(t *testing.T, next func(context.Context) ([]any, error)) (*apitest.Server, <-chan struct{}) {
	returned := make(chan struct{})
	s := apitest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(returned)
		socket.Serve(w, r, next)
	}))
	return s, returned
}

func waitForCancel(ctx context.Context) ([]any, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func expectClose(t *testing.T, conn *websocket.Conn, code int, reason string) {
	t.Helper()
	_, _, err := conn.ReadMessage()
	closed, ok := errors.AsType[*websocket.CloseError](err)
	if !ok || closed.Code != code || closed.Text != reason {
		t.Errorf("the socket ended with %v, want %d %s", err, code, reason)
	}
}

func TestFramesArriveInOrderAndAnErrorIsNamed(t *testing.T) {
	batches := [][]any{{1, 2}, {}, {3}}
	s, _ := start(t, func(context.Context) ([]any, error) {
		if len(batches) == 0 {
			return nil, problem.New(http.StatusGone, "lease_ended", "The lease has ended.")
		}
		batch := batches[0]
		batches = batches[1:]
		return batch, nil
	})
	conn := s.Dial("/")
	for want := 1; want <= 3; want++ {
		var got int
		if err := conn.ReadJSON(&got); err != nil || got != want {
			t.Fatalf("frame = %d, want %d; error: %v", got, want, err)
		}
	}
	expectClose(t, conn, websocket.ClosePolicyViolation, "lease_ended")
}

func TestServeReturnsWhenTheClientDisconnects(t *testing.T) {
	s, returned := start(t, waitForCancel)
	if err := s.Dial("/").Close(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-returned:
	case <-time.After(30 * time.Second):
		t.Fatal("Serve is still waiting for frames")
	}
}

func TestShutdownTellsTheClient(t *testing.T) {
	ctx, shutDown := context.WithCancel(t.Context())
	s := apitest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket.Serve(w, r.WithContext(ctx), waitForCancel)
	}))
	conn := s.Dial("/")
	shutDown()
	expectClose(t, conn, websocket.CloseGoingAway, "shutting_down")
}

func TestAPlainRequestIsToldWhy(t *testing.T) {
	s, _ := start(t, waitForCancel)
	if got := apitest.JSON[struct{ Error string }](s, 400, "GET /", ""); got.Error != "not_a_websocket" {
		t.Errorf("error = %s", got.Error)
	}
}
