package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

type hookCall struct {
	header http.Header
	body   []byte
}

// receiver takes webhooks. It can be stopped, and started again at the same address.
type receiver struct {
	t       *testing.T
	server  *httptest.Server
	address string
	calls   chan hookCall
	status  atomic.Int32
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{t: t, address: "127.0.0.1:0", calls: make(chan hookCall, 1000)}
	r.status.Store(http.StatusNoContent)
	r.start()
	return r
}

func (r *receiver) start() {
	listener, err := net.Listen("tcp", r.address)
	if err != nil {
		r.t.Fatal(err)
	}
	r.address, r.server = listener.Addr().String(), &httptest.Server{
		Listener: listener,
		Config:   &http.Server{Handler: r},
	}
	r.server.Start()
	r.t.Cleanup(r.server.Close)
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	w.WriteHeader(int(r.status.Load()))
	r.calls <- hookCall{request.Header, body}
}

func (r *receiver) flag() string { return "--webhook=http://" + r.address + "/hooks/t0ken" }

func (r *receiver) next() (call hookCall, event object) {
	r.t.Helper()
	select {
	case call = <-r.calls:
	case <-time.After(time.Minute):
		r.t.Fatal("no webhook came")
	}
	if err := json.Unmarshal(call.body, &event); err != nil {
		r.t.Fatal(err)
	}
	return call, event
}

func (r *receiver) want(subjects ...string) {
	r.t.Helper()
	for _, want := range subjects {
		if _, event := r.next(); event["data"].(object)["subject"] != want {
			r.t.Fatalf("webhook = %v, want the subject %q", event, want)
		}
	}
}

func (c *catcher) sendSubjects(subjects ...string) {
	c.t.Helper()
	for _, subject := range subjects {
		c.send("Subject: "+subject+"\r\n\r\nHello\r\n", "reader@example.com")
	}
}

func TestAWebhookIsTheListedMessageSigned(t *testing.T) {
	const secret = "whsec_Y2F0Y2hlciB0ZXN0IHNlY3JldCwgMzIgYnl0ZXMuLi4="
	first, second := newReceiver(t), newReceiver(t)
	c := start(t, first.flag(), second.flag(), "--webhook-secret="+secret, "--webhook-filter=has:code")
	c.sendSubjects("No code here")
	c.send(signInMail, "reader@example.com")
	listed := c.must(200, "GET /v1/messages", nil)["messages"].([]any)[0].(object)
	verifier, _ := standardwebhooks.NewWebhook(secret)
	for _, r := range []*receiver{first, second} {
		call, event := r.next()
		want := object{"type": "message.received", "timestamp": listed["receivedAt"], "data": listed}
		if !reflect.DeepEqual(event, want) {
			t.Errorf("webhook = %v, want %v", event, want)
		}
		if err := verifier.Verify(call.body, call.header); err != nil || call.header.Get("Webhook-Id") != listed["id"] {
			t.Errorf("headers %v: %v", call.header, err)
		}
	}
}

func TestWebhooksOutlastADeadReceiverAndARestart(t *testing.T) {
	flaky, steady := newReceiver(t), newReceiver(t)
	db := "--db=" + filepath.Join(t.TempDir(), "mail.db")
	c := start(t, db)
	c.sendSubjects("before any webhook")
	c.stop()

	var burst []string
	for i := range 250 {
		burst = append(burst, fmt.Sprint("burst ", i))
	}
	c = start(t, db, flaky.flag(), steady.flag())
	flaky.server.Close()
	c.sendSubjects(burst...)
	steady.want(burst...)
	flaky.start()
	flaky.want(burst...)

	flaky.server.Close()
	c.sendSubjects("backlog 1", "backlog 2")
	steady.want("backlog 1", "backlog 2")
	c.stop()
	if logs := c.logs.String(); !strings.Contains(logs, "not passed on yet") || strings.Contains(logs, "t0ken") {
		t.Errorf("the log should tell of the failures, without the URL's path: %s", logs)
	}
	flaky.start()
	c = start(t, db, flaky.flag(), steady.flag())
	c.sendSubjects("after")
	flaky.want("backlog 1", "backlog 2", "after")
	steady.want("after")
	c.stop()

	c = start(t, db)
	c.sendSubjects("while switched off")
	c.stop()
	start(t, db, steady.flag()).sendSubjects("switched on again")
	steady.want("switched on again")
}

func TestAWebhookBacklogSurvivesAKill(t *testing.T) {
	r, db := newReceiver(t), filepath.Join(t.TempDir(), "mail.db")
	r.server.Close()
	t.Setenv("CATCHER_WEBHOOK", "http://"+r.address)
	process, c, _ := spawn(t, db)
	c.upload("Subject: first ever\r\n\r\n", "reader@example.com")
	_ = process.Process.Kill()
	_ = process.Wait()

	r.start()
	start(t, "--db="+db)
	r.want("first ever")
}

func TestDeletingAMailThatIsNeverTakenLetsTheNextThrough(t *testing.T) {
	r := newReceiver(t)
	r.status.Store(http.StatusBadRequest)
	c := start(t, r.flag())
	stuck := c.upload("Subject: stuck\r\n\r\n", "reader@example.com")
	c.sendSubjects("next")
	r.want("stuck", "stuck")
	c.must(204, "DELETE "+stuck, nil)
	for range 5 {
		if _, event := r.next(); event["data"].(object)["subject"] == "next" {
			return
		}
	}
	t.Error("the deleted mail is still being sent")
}
