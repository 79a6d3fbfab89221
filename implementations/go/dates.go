package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const datesEnabled = "Dates are enabled"

// dates holds what enable_dates changes: the server's tools and its "about" resource.
type dates struct {
	server  *mcp.Server
	enabled atomic.Bool
}

func (d *dates) enable(ctx context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	d.enabled.Store(true)
	// The SDK announces the new list by itself.
	addTool(d.server, "weekday", readOnly, "Names the day of the week of a date.", weekday)
	// A lost notification does not fail the call.
	_ = d.server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: aboutURI})
	_ = req.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "info", Data: datesEnabled})
	return textResult(datesEnabled)
}

func (d *dates) readAbout(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	if d.enabled.Load() {
		return textResource(aboutURI, "A small workspace server, with dates."), nil
	}
	return textResource(aboutURI, "A small workspace server."), nil
}

type dateArgs struct {
	Date string `json:"date" format:"date"`
}

func weekday(_ context.Context, _ *mcp.CallToolRequest, args dateArgs) (*mcp.CallToolResult, any, error) {
	day, err := time.Parse(time.DateOnly, args.Date)
	if err != nil || day.Year() < 1 {
		return nil, nil, errors.New("Not a date: " + args.Date)
	}
	return textResult(day.Weekday().String())
}
