// Command workspace-server is the workspace server on the Go SDK.
// Its behaviour is set out in ../README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	usage         = "Usage: workspace-server --root DIR [--http PORT]"
	tokenVariable = "WORKSPACE_TOKEN"
)

type options struct {
	root  root
	port  uint64
	token string // Empty on stdio.
}

func parseArguments() (options, error) {
	var opts options
	flag.Usage = func() { fmt.Fprintln(os.Stderr, usage) }
	flag.Func("root", "the folder to serve", func(dir string) (err error) {
		opts.root, err = openRoot(dir)
		return err
	})
	flag.Func("http", "the port to listen on", func(port string) (err error) {
		if opts.port, err = strconv.ParseUint(port, 10, 16); err != nil {
			return errors.New("give a port from 0 to 65535")
		}
		if opts.token = os.Getenv(tokenVariable); opts.token == "" {
			return errors.New("it needs a token: set " + tokenVariable)
		}
		return nil
	})
	flag.Parse()
	if flag.NArg() > 0 {
		return opts, fmt.Errorf("%s: unknown option", flag.Arg(0))
	}
	if opts.root == "" {
		return opts, errors.New("--root is missing")
	}
	return opts, nil
}

func main() {
	opts, err := parseArguments()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s\n", err, usage)
		os.Exit(2)
	}
	server := newServer(opts.root)
	if opts.token == "" {
		err = server.Run(context.Background(), &mcp.StdioTransport{})
	} else {
		err = serveHTTP(server, opts.port, opts.token)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "workspace-server:", err)
		os.Exit(1)
	}
}
