package main

import (
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catcher-mail/catcher/client"
)

// clientRows time one handoff as each kind of caller makes it. Plain HTTP shows what the others add.
func clientRows() []row {
	through := func(name string, connect func(*server) (caller, error)) row {
		return row{name: "one handoff through " + name, unit: milliseconds, catcher: oneHandoff(connect)}
	}
	return []row{
		through("plain HTTP", httpCaller),
		through("the Go client", goCaller),
		through("the shell", shellCaller),
		through("MCP over HTTP", func(s *server) (caller, error) {
			return agentCaller(&sdk.StreamableClientTransport{Endpoint: "http://" + s.httpAddr + "/mcp"})
		}),
		through("MCP on stdio", func(s *server) (caller, error) {
			return agentCaller(&sdk.CommandTransport{Command: subcommand(s, "mcp")})
		}),
	}
}

// A caller does the test's side of a handoff.
type caller struct {
	inbox func() (address string, err error)
	code  func(address string) (string, error)
	close func() error
}

func oneHandoff(connect func(*server) (caller, error)) measure {
	return func(s *server) (float64, error) {
		c, err := connect(s)
		if err != nil {
			return 0, err
		}
		if c.close != nil {
			defer func() { _ = c.close() }() // the figures are in by then
		}
		return s.medianTime(func() (time.Duration, error) {
			m := s.mails.build(int(s.serial.Add(1)), small)
			started := time.Now()
			address, err := c.inbox()
			if err == nil {
				err = s.sendOne(address, m)
			}
			if err != nil {
				return 0, err
			}
			code, err := c.code(address)
			if err == nil && code != m.code {
				err = fmt.Errorf("code %q, want %q", code, m.code)
			}
			return time.Since(started), err
		})
	}
}

func httpCaller(s *server) (caller, error) {
	return caller{
		inbox: func() (string, error) {
			inbox, err := newInbox(s)
			return inbox.Address, err
		},
		code: func(address string) (string, error) {
			var claimed receipt
			_, err := s.http.call(post("/v1/claims", object{"inbox": address, "code": object{}}), http.StatusCreated,
				&claimed)
			return claimed.Code, err
		},
	}, nil
}

func goCaller(s *server) (caller, error) {
	c, err := client.New(client.Options{URL: s.httpAddr})
	return caller{
		inbox: func() (string, error) {
			inbox, err := c.Inbox(context.Background(), client.InboxOptions{})
			if err != nil {
				return "", err
			}
			return inbox.Address, nil
		},
		code: func(address string) (string, error) {
			return c.Code(context.Background(), client.ClaimOptions{Filter: client.Filter{Inbox: address}})
		},
	}, err
}

// subcommand runs the server's own binary as a client of it.
func subcommand(s *server, args ...string) *exec.Cmd {
	cmd := exec.Command(s.newProcess().Path, args...)
	cmd.Env = []string{"CATCHER_URL=" + s.httpAddr}
	return cmd
}

func shellCaller(s *server) (caller, error) {
	prints := func(args ...string) (string, error) {
		output, err := subcommand(s, args...).Output()
		return strings.TrimSpace(string(output)), err
	}
	return caller{
		inbox: func() (string, error) { return prints("inbox") },
		code:  func(address string) (string, error) { return prints("code", "--inbox", address) },
	}, nil
}

func agentCaller(transport sdk.Transport) (caller, error) {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		return caller{}, err
	}
	labelled := regexp.MustCompile(`(?:Address|Inbox|Code): (.+)`)
	call := func(tool string, arguments object) (string, error) {
		result, err := session.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			return "", err
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if found := labelled.FindStringSubmatch(text); found != nil && !result.IsError {
			return found[1], nil
		}
		return "", fmt.Errorf("%s: %s", tool, text)
	}
	return caller{
		inbox: func() (string, error) { return call("create_inbox", object{}) },
		code:  func(address string) (string, error) { return call("get_code", object{"inbox": address}) },
		close: session.Close,
	}, nil
}
