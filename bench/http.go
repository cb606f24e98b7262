package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"
)

// httpClient speaks HTTP/1.1 over kept-alive connections, on the caller's goroutine. An http.Transport hands each
// request across two more goroutines, which would be a large share of the quickest answers.
type httpClient struct {
	addr string
	idle chan *httpConn
}

type httpConn struct {
	net.Conn
	in       *bufio.Reader
	body     bytes.Buffer
	lastUsed time.Time
}

type object = map[string]any

type request struct {
	method, path string
	json         object

	contentType string // of form, which is sent in place of JSON
	form        []byte
}

func get(path string) request { return request{method: http.MethodGet, path: path} }

func post(path string, body object) request {
	return request{method: http.MethodPost, path: path, json: body}
}

func postForm(path, contentType string, form []byte) request {
	return request{method: http.MethodPost, path: path, contentType: contentType, form: form}
}

func newHTTPClient(addr string) *httpClient {
	return &httpClient{addr: addr, idle: make(chan *httpConn, 64)}
}

// call requires the given status, and decodes JSON into answer; a *string takes any body as it is, and nil drops it.
// The time runs to the answer's last byte and leaves out decoding.
func (c *httpClient) call(r request, status int, answer any) (time.Duration, error) {
	finish, err := c.begin(r)
	if err != nil {
		return 0, err
	}
	return finish(status, answer)
}

// A pendingCall is a request that has been sent; calling it reads the answer.
type pendingCall func(status int, answer any) (time.Duration, error)

func (c *httpClient) begin(r request) (pendingCall, error) {
	wire := fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: %s\r\n", r.method, r.path, c.addr)
	body := r.form
	if r.form != nil {
		wire = fmt.Appendf(wire, "Content-Type: %s\r\nContent-Length: %d\r\n", r.contentType, len(body))
	}
	if r.json != nil {
		var err error
		body, err = json.Marshal(r.json)
		if err != nil {
			return nil, err
		}
		wire = fmt.Appendf(wire, "Content-Type: application/json\r\nContent-Length: %d\r\n", len(body))
	}
	wire = append(wire, "\r\n"...)
	wire = append(wire, body...)

	conn, err := c.connection()
	if err != nil {
		return nil, err
	}
	started := time.Now()
	_ = conn.SetDeadline(started.Add(serverTimeout)) // A broken connection fails the write too.
	if _, err := conn.Write(wire); err != nil {
		conn.Close()
		return nil, err
	}
	return func(status int, answer any) (time.Duration, error) {
		response, err := conn.read()
		took := time.Since(started)
		if err == nil {
			err = decode(response.StatusCode, conn.body.Bytes(), status, answer)
		}
		c.release(conn, err == nil && !response.Close)
		if err != nil {
			return 0, fmt.Errorf("%s %s: %w", r.method, r.path, err)
		}
		return took, nil
	}, nil
}

func (conn *httpConn) read() (*http.Response, error) {
	response, err := http.ReadResponse(conn.in, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	conn.body.Reset()
	_, err = conn.body.ReadFrom(response.Body)
	return response, err
}

func decode(status int, body []byte, wantStatus int, answer any) error {
	if status != wantStatus {
		return fmt.Errorf("status %d, want %d: %.300s", status, wantStatus, bytes.TrimSpace(body))
	}
	switch answer := answer.(type) {
	case nil:
		return nil
	case *string:
		*answer = string(body)
		return nil
	default:
		return json.Unmarshal(body, answer)
	}
}

func (c *httpClient) connection() (*httpConn, error) {
	select {
	case conn := <-c.idle:
		if time.Since(conn.lastUsed) < 5*time.Second {
			return conn, nil
		}
		conn.Close() // The server may have timed it out.
		return c.connection()
	default:
	}
	conn, err := net.Dial("tcp", c.addr)
	if err != nil {
		return nil, err
	}
	return &httpConn{Conn: conn, in: bufio.NewReaderSize(conn, 16<<10)}, nil
}

func (c *httpClient) release(conn *httpConn, reusable bool) {
	if reusable {
		conn.lastUsed = time.Now()
		select {
		case c.idle <- conn:
			return
		default:
		}
	}
	conn.Close()
}

func (c *httpClient) closeIdle() {
	for len(c.idle) > 0 {
		(<-c.idle).Close()
	}
}
