package main

import (
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ask returns an input request. In the handshake revisions the SDK sends it
// as a server request, and calls the tool again with the answer.
func ask(key string, question mcp.InputRequest) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{key: question}}, nil, nil
}

type nameForm struct {
	Name string `json:"name"`
}

func askName(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	if !canShowForms(req.ClientCapabilities()) {
		return nil, nil, errors.New("The client cannot ask the user")
	}
	answer, answered := req.Params.InputResponses["name"].(*mcp.ElicitResult)
	if !answered {
		return ask("name", &mcp.ElicitParams{Mode: "form", Message: "What is your name?", RequestedSchema: schemaFor[nameForm]()})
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

type promptArgs struct {
	Prompt string `json:"prompt"`
}

func askModel(_ context.Context, req *mcp.CallToolRequest, args promptArgs) (*mcp.CallToolResult, any, error) {
	if client := req.ClientCapabilities(); client == nil || client.Sampling == nil {
		return nil, nil, errors.New("The client has no model")
	}
	answer, answered := req.Params.InputResponses["reply"].(*mcp.CreateMessageWithToolsResult)
	if !answered {
		message := &mcp.SamplingMessage{Role: "user", Content: &mcp.TextContent{Text: args.Prompt}}
		return ask("reply", &mcp.CreateMessageParams{Messages: []*mcp.SamplingMessage{message}, MaxTokens: 100})
	}
	if len(answer.Content) > 0 {
		if first, ok := answer.Content[0].(*mcp.TextContent); ok {
			return textResult("The model says: " + first.Text)
		}
	}
	return nil, nil, errors.New("The model gave no text")
}

func listRoots(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	if client := req.ClientCapabilities(); client == nil || client.RootsV2 == nil {
		return nil, nil, errors.New("The client has no roots")
	}
	answer, answered := req.Params.InputResponses["roots"].(*mcp.ListRootsResult)
	if !answered {
		return ask("roots", &mcp.ListRootsParams{})
	}
	if len(answer.Roots) == 0 {
		return textResult("No roots")
	}
	var uris []string
	for _, root := range answer.Roots {
		uris = append(uris, root.URI)
	}
	return textResult(strings.Join(uris, "\n"))
}
