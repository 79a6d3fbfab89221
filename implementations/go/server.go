package main

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	aboutURI       = "workspace://about"
	greetingPrefix = "workspace://greeting/"
	textPlain      = "text/plain"
)

var focuses = []string{"bugs", "security", "speed", "style"}

func newServer(r root) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "workspace", Version: "1.0.0"}, &mcp.ServerOptions{
		// With these the SDK declares subscriptions, and keeps them itself.
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		CompletionHandler:  complete,
		// The SDK's default is "public", which would let a shared cache serve what is behind the token.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	server.AddReceivingMiddleware(exactFields)
	d := &dates{server: server}
	addTools(server, r, d)
	server.AddResource(&mcp.Resource{
		URI:         aboutURI,
		Name:        "about",
		Description: "What this server is.",
		MIMEType:    textPlain,
	}, d.readAbout)
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: greetingPrefix + "{name}",
		Name:        "greeting",
		Description: "Greets someone by name.",
		MIMEType:    textPlain,
	}, readGreeting)
	server.AddPrompt(&mcp.Prompt{
		Name:        "review_file",
		Description: "Asks for a review of a file.",
		Arguments:   []*mcp.PromptArgument{{Name: "path", Required: true}, {Name: "focus"}},
	}, reviewFile)
	return server
}

func readGreeting(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := req.Params.URI
	name, err := url.PathUnescape(strings.TrimPrefix(uri, greetingPrefix))
	if err != nil || name == "" {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	return textResource(uri, "Hello, "+name+"!"), nil
}

func textResource(uri, text string) *mcp.ReadResourceResult {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: textPlain, Text: text}}}
}

func reviewFile(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	focus, given := req.Params.Arguments["focus"]
	if !given {
		focus = "bugs"
	}
	content := &mcp.TextContent{Text: fmt.Sprintf("Review %s for %s.", req.Params.Arguments["path"], focus)}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: content}}}, nil
}

func completesFocus(params *mcp.CompleteParams) bool {
	return params.Ref != nil && params.Ref.Name == "review_file" && params.Argument.Name == "focus"
}

func complete(_ context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	if ref := req.Params.Ref; ref != nil && ref.Type == "ref/prompt" && ref.Name != "review_file" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "Unknown prompt: " + ref.Name}
	}
	values := []string{}
	for _, focus := range focuses {
		if completesFocus(req.Params) && strings.HasPrefix(focus, req.Params.Argument.Value) {
			values = append(values, focus)
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values, Total: len(values)}}, nil
}
