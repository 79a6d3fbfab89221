package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type echoArgs struct {
	Text string `json:"text"`
}

func echoText(_ context.Context, _ *mcp.CallToolRequest, args echoArgs) (*mcp.CallToolResult, any, error) {
	return textResult(args.Text)
}

type addArgs struct {
	A float64 `json:"a"`
	B float64 `json:"b"`
}

func addNumbers(_ context.Context, _ *mcp.CallToolRequest, args addArgs) (*mcp.CallToolResult, any, error) {
	sum := args.A + args.B
	if sum == 0 {
		return textResult("0")
	}
	// encoding/json prints numbers as ECMAScript does, except for negative zero.
	printed, err := json.Marshal(sum)
	if err != nil {
		return nil, nil, errors.New("Sum is out of range")
	}
	return textResult(string(printed))
}

type countArgs struct {
	N       int `json:"n" min:"0" max:"100"`
	DelayMS int `json:"delay_ms,omitempty" min:"0" max:"1000" default:"0"`
}

func countTo(ctx context.Context, req *mcp.CallToolRequest, args countArgs) (*mcp.CallToolResult, any, error) {
	for i := 1; i <= args.N; i++ {
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(time.Duration(args.DelayMS) * time.Millisecond):
		}
		if token := req.Params.GetProgressToken(); token != nil {
			// Progress is advisory: a lost notification does not fail the call.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token,
				Progress:      float64(i),
				Total:         float64(args.N),
			})
		}
	}
	return textResult(fmt.Sprintf("Counted to %d", args.N))
}
