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

const inputKey = "name"

type nameForm struct {
	Name string `json:"name"`
}

// askName returns an input request. In the handshake revisions the SDK sends it
// as a server request, and calls askName again with the answer.
func askName(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	if !canShowForms(req.ClientCapabilities()) {
		return nil, nil, errors.New("The client cannot ask the user")
	}
	answer, answered := req.Params.InputResponses[inputKey].(*mcp.ElicitResult)
	if !answered {
		question := &mcp.ElicitParams{Mode: "form", Message: "What is your name?", RequestedSchema: schemaFor[nameForm]()}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{inputKey: question}}, nil, nil
	}
	if name, ok := answer.Content["name"].(string); ok && answer.Action == "accept" {
		return textResult("Hello, " + name + "!")
	}
	return textResult("No name given")
}

// An elicitation capability that names no mode means forms.
func canShowForms(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil &&
		(client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}
