package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK's structs always write "idempotentHint", and never a "total" of 0 or a false "hasMore".
// These types shadow those fields, so that the wire is as the other servers have it.
type (
	toolList struct {
		*mcp.ListToolsResult
		Tools []listedTool `json:"tools"`
	}
	listedTool struct {
		*mcp.Tool
		Annotations map[string]bool `json:"annotations"`
	}
	countedCompletion struct {
		*mcp.CompleteResult
		Completion map[string]any `json:"completion"`
	}
)

func exactFields(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if err != nil {
			return nil, err
		}
		switch result := result.(type) {
		case *mcp.ListToolsResult:
			tools := make([]listedTool, len(result.Tools))
			for i, tool := range result.Tools {
				tools[i] = listedTool{tool, map[string]bool{"readOnlyHint": tool.Annotations.ReadOnlyHint}}
			}
			return &toolList{result, tools}, nil
		case *mcp.CompleteResult:
			details := map[string]any{"values": result.Completion.Values, "hasMore": result.Completion.HasMore}
			if completesFocus(req.GetParams().(*mcp.CompleteParams)) {
				details["total"] = result.Completion.Total
			}
			return &countedCompletion{result, details}, nil
		}
		return result, nil
	}
}
