package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type listArgs struct {
	Path      string `json:"path,omitempty" default:"."`
	Recursive bool   `json:"recursive,omitempty" default:"false"`
}

type listing struct {
	Entries []entry `json:"entries"`
}

type entry struct {
	Path string `json:"path"`
	Type string `json:"type"`
	Size int64  `json:"size"`
}

func (r root) listFiles(_ context.Context, _ *mcp.CallToolRequest, args listArgs) (*mcp.CallToolResult, *listing, error) {
	folder, err := r.resolve(args.Path)
	if err != nil {
		return nil, nil, err
	}
	entries, err := list(folder, args.Recursive)
	return nil, &listing{entries}, err
}

func list(folder place, recursive bool) ([]entry, error) {
	if err := folder.requireDirectory(); err != nil {
		return nil, err
	}
	entries, err := walk(folder.real, "", recursive)
	if err != nil {
		return nil, folder.systemRefusal(err)
	}
	// The byte order of UTF-8 is code point order.
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, nil
}

func walk(folder, prefix string, recursive bool) ([]entry, error) {
	children, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	entries := []entry{}
	for _, child := range children {
		info, err := child.Info()
		if err != nil {
			return nil, err
		}
		path := prefix + child.Name()
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			entries = append(entries, entry{path, "symlink", 0})
		case info.IsDir():
			entries = append(entries, entry{path, "directory", 0})
		default:
			entries = append(entries, entry{path, "file", info.Size()})
		}
		if recursive && info.IsDir() {
			inner, err := walk(filepath.Join(folder, child.Name()), path+"/", true)
			if err != nil {
				return nil, err
			}
			entries = append(entries, inner...)
		}
	}
	return entries, nil
}

type grepArgs struct {
	Pattern    string `json:"pattern"`
	Path       string `json:"path,omitempty" default:"."`
	IgnoreCase bool   `json:"ignore_case,omitempty" default:"false"`
	MaxResults int    `json:"max_results,omitempty" min:"1" max:"1000" default:"100"`
}

type findings struct {
	Matches   []match `json:"matches"`
	Truncated bool    `json:"truncated"`
}

type match struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

func (r root) grep(_ context.Context, _ *mcp.CallToolRequest, args grepArgs) (*mcp.CallToolResult, *findings, error) {
	if args.Pattern == "" {
		return nil, nil, errors.New("pattern is empty")
	}
	target, err := r.resolve(args.Path)
	if err != nil {
		return nil, nil, err
	}
	found := &findings{Matches: []match{}}
	if target.requireDirectory() != nil {
		text, err := target.readText()
		if err != nil {
			return nil, nil, err
		}
		found.search(filepath.Base(filepath.Clean(args.Path)), text, args)
		return nil, found, nil
	}
	entries, err := list(target, true)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range entries {
		if e.Type != "file" || found.Truncated {
			continue
		}
		file := place{e.Path, filepath.Join(target.real, e.Path)}
		if text, err := file.readText(); err == nil {
			found.search(e.Path, text, args)
		}
	}
	return nil, found, nil
}

func (f *findings) search(path, content string, args grepArgs) {
	fold := func(text string) string { return text }
	if args.IgnoreCase {
		fold = lowerASCII
	}
	pattern, line := fold(args.Pattern), 0
	for text := range strings.Lines(content) {
		line++
		if body, ended := strings.CutSuffix(text, "\n"); ended {
			text = strings.TrimSuffix(body, "\r")
		}
		if !strings.Contains(fold(text), pattern) {
			continue
		}
		if len(f.Matches) == args.MaxResults {
			f.Truncated = true
			return
		}
		f.Matches = append(f.Matches, match{path, line, text})
	}
}

func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
