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

// Forward serves one agent until it hangs up. Only tool calls go to catcher, so the agent may start first.
func Forward(ctx context.Context, catcher *client.Client, version string, stdin io.Reader, stdout io.Writer) error {
	server := newServer(tools{remote: catcher}, version)
	server.AddReceivingMiddleware(endWith(func(context.Context) context.Context { return ctx }))
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(stdin), Writer: keptOpen{stdout}})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// forward is one POST, as the door is stateless. It goes through the Go client for that client's retries and errors.
func forward(ctx context.Context, catcher *client.Client, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	// The SDK has checked the arguments, so decoding fails only where there are none.
	known := mailArguments{WaitMs: longestWait.Milliseconds()}
	var arguments map[string]any
	_, _ = json.Unmarshal(call.Arguments, &known), json.Unmarshal(call.Arguments, &arguments)
	if arguments == nil {
		arguments = map[string]any{}
	}
	waits := call.Name != createInbox
	if !waits || strings.TrimSpace(known.Inbox) != "" { // anywhere else a run would narrow the filter
		arguments["run"] = cmp.Or(known.Run, catcher.Run())
	}
	var budget time.Duration
	if waits {
		budget = wait(known.WaitMs)
	}

	var answer struct {
		Result *sdk.CallToolResult
		Error  *jsonrpc.Error
	}
	err := catcher.Post(ctx, path, budget, func(left time.Duration) any {
		if waits {
			arguments["waitMs"] = left.Milliseconds()
		}
		return map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": sdk.CallToolParams{Name: call.Name, Arguments: arguments}}
	}, &answer)
	switch {
	case err != nil:
		return nil, err
	case answer.Error != nil:
		return nil, answer.Error
	case answer.Result == nil:
		return nil, fmt.Errorf("%s does not answer as catcher does; check CATCHER_URL", catcher.URL())
	}
	return answer.Result, nil
}
