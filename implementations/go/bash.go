package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type bashArgs struct {
	Command   string `json:"command"`
	Cwd       string `json:"cwd,omitempty" default:"."`
	TimeoutMS int    `json:"timeout_ms,omitempty" min:"1" max:"60000" default:"10000"`
}

type finished struct {
	ExitCode int    `json:"exit_code"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
}

func (r root) bash(ctx context.Context, _ *mcp.CallToolRequest, args bashArgs) (*mcp.CallToolResult, *finished, error) {
	if strings.ContainsRune(args.Command, 0) {
		return nil, nil, errors.New("Invalid command")
	}
	cwd, err := r.resolve(args.Cwd)
	if err != nil {
		return nil, nil, err
	}
	if err := cwd.requireDirectory(); err != nil {
		return nil, nil, err
	}
	timedOut := fmt.Errorf("Timed out after %d ms", args.TimeoutMS)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(args.TimeoutMS)*time.Millisecond, timedOut)
	defer cancel()
	outcome, err := run(ctx, args.Command, cwd.real)
	return nil, outcome, err
}

func run(ctx context.Context, command, cwd string) (*finished, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = cwd, &stdout, &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, tokenVariable+"=") })
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("Cannot run bash: %w", err)
	}
	// CommandContext would stop watching once bash exits, though its children may still hold the pipes.
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case <-ctx.Done():
		// The group may have ended already.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		return nil, context.Cause(ctx)
	case err := <-ended:
		if cmd.ProcessState == nil {
			return nil, fmt.Errorf("Cannot run bash: %w", err)
		}
	}
	if !utf8.Valid(stdout.Bytes()) || !utf8.Valid(stderr.Bytes()) {
		return nil, errors.New("Output is not UTF-8")
	}
	code := cmd.ProcessState.ExitCode()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		code = 128 + int(status.Signal())
	}
	return &finished{code, stdout.String(), stderr.String()}, nil
}
