package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" min:"0" max:"1000000" default:"0"`
	Limit  int    `json:"limit,omitempty" min:"0" max:"1000000" default:"0"`
}

func (r root) readFile(_ context.Context, _ *mcp.CallToolRequest, args readArgs) (*mcp.CallToolResult, any, error) {
	file, err := r.resolve(args.Path)
	if err != nil {
		return nil, nil, err
	}
	text, err := file.readText()
	if err != nil {
		return nil, nil, err
	}
	lines := slices.Collect(strings.Lines(text))
	lines = lines[min(args.Offset, len(lines)):]
	if args.Limit > 0 {
		lines = lines[:min(args.Limit, len(lines))]
	}
	return textResult(strings.Join(lines, ""))
}

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (r root) writeFile(_ context.Context, _ *mcp.CallToolRequest, args writeArgs) (*mcp.CallToolResult, any, error) {
	file, err := r.resolve(args.Path)
	if err != nil {
		return nil, nil, err
	}
	if err := file.write(args.Content); err != nil {
		return nil, nil, err
	}
	return textResult(fmt.Sprintf("Wrote %d bytes to %s", len(args.Content), args.Path))
}

type editArgs struct {
	Path       string `json:"path"`
	OldText    string `json:"old_text"`
	NewText    string `json:"new_text"`
	ReplaceAll bool   `json:"replace_all,omitempty" default:"false"`
}

func (r root) editFile(_ context.Context, _ *mcp.CallToolRequest, args editArgs) (*mcp.CallToolResult, any, error) {
	if args.OldText == "" {
		return nil, nil, errors.New("old_text is empty")
	}
	file, err := r.resolve(args.Path)
	if err != nil {
		return nil, nil, err
	}
	text, err := file.readText()
	if err != nil {
		return nil, nil, err
	}
	count := strings.Count(text, args.OldText)
	if count == 0 {
		return nil, nil, fmt.Errorf("No match in %s", args.Path)
	}
	if count > 1 && !args.ReplaceAll {
		return nil, nil, fmt.Errorf("%d matches in %s", count, args.Path)
	}
	if err := file.write(strings.ReplaceAll(text, args.OldText, args.NewText)); err != nil {
		return nil, nil, err
	}
	return textResult(fmt.Sprintf("Replaced %d in %s", count, args.Path))
}

type imageArgs struct {
	Path string `json:"path"`
}

func (r root) previewImage(_ context.Context, _ *mcp.CallToolRequest, args imageArgs) (*mcp.CallToolResult, any, error) {
	file, err := r.resolve(args.Path)
	if err != nil {
		return nil, nil, err
	}
	data, err := file.read()
	if err != nil {
		return nil, nil, err
	}
	mime := imageType(data)
	if mime == "" {
		return nil, nil, file.refusal("Not an image")
	}
	return &mcp.CallToolResult{Content: []mcp.Content{
		&mcp.ImageContent{Data: data, MIMEType: mime},
		&mcp.TextContent{Text: fmt.Sprintf("%s, %d bytes", mime, len(data))},
	}}, nil, nil
}

func imageType(data []byte) string {
	has := func(offset int, magic string) bool {
		return len(data) >= offset && bytes.HasPrefix(data[offset:], []byte(magic))
	}
	switch {
	case has(0, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case has(0, "\xff\xd8\xff"):
		return "image/jpeg"
	case has(0, "GIF87a"), has(0, "GIF89a"):
		return "image/gif"
	case has(0, "RIFF") && has(8, "WEBP"):
		return "image/webp"
	}
	return ""
}
