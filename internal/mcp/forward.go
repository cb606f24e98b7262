package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catcher-mail/catcher/client"
)

// Forward serves one agent on stdio until it disconnects. Only tool calls go to catcher, so the agent may start first.
func Forward(ctx context.Context, catcher *client.Client, version string, stdin io.Reader, stdout io.Writer) error {
	server := newServer(tools{remote: catcher}, version)
	server.AddReceivingMiddleware(cancelWith(func(context.Context) context.Context { return ctx }))
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(stdin), Writer: nopWriteCloser{stdout}})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

type nopWriteCloser struct{ io.Writer }

func (nopWriteCloser) Close() error { return nil }

// forward sends a tool call as one POST, since the server keeps no session. It uses the Go client for its retries
// and error messages.
func forward(ctx context.Context, catcher *client.Client, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	// The SDK has checked the arguments, so decoding fails only where there are none.
	known := mailArguments{WaitMs: defaultWait.Milliseconds()}
	var arguments map[string]any
	_ = json.Unmarshal(call.Arguments, &known)
	_ = json.Unmarshal(call.Arguments, &arguments)
	if arguments == nil {
		arguments = map[string]any{}
	}
	waits := call.Name != createInbox && call.Name != listEmails
	// Add the default run only when creating an inbox or claiming from one. Otherwise it would narrow the filter.
	claimsFromInbox := waits && strings.TrimSpace(known.Inbox) != ""
	if call.Name == createInbox || claimsFromInbox {
		arguments["run"] = cmp.Or(known.Run, catcher.Run())
	}
	var budget time.Duration
	switch {
	case waits:
		budget = clampWait(known.WaitMs)
	case arguments["address"] != nil:
		budget = defaultWait // a new lease waits out the quiet time of the last one
	}

	var response struct {
		Result *sdk.CallToolResult
		Error  *jsonrpc.Error
	}
	body := func(left time.Duration) any {
		if waits {
			arguments["waitMs"] = left.Milliseconds()
		}
		params := sdk.CallToolParams{Name: call.Name, Arguments: arguments}
		return map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
	}
	err := catcher.Post(ctx, path, budget, body, &response)
	switch {
	case err != nil:
		return nil, err
	case response.Error != nil:
		return nil, response.Error
	case response.Result == nil:
		return nil, fmt.Errorf("%s does not answer as catcher does; check CATCHER_URL", catcher.URL())
	}
	return response.Result, nil
}
