package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const progressInterval = 2 * time.Second

// reportProgress tells an agent that asked for it that its call is still waiting, until stop is called. A host may
// restart its timeout at each notification.
func reportProgress(ctx context.Context, call *sdk.CallToolRequest) (stop func()) {
	token := call.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for waited := progressInterval; ; waited += progressInterval {
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
			progress := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: waited.Seconds(), Message: "Waiting"}
			_ = call.Session.NotifyProgress(ctx, progress) // fails only if the agent has gone, which ends the call
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}
