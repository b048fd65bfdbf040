// Package mcptest is a small real MCP server for specs. It lists two tools a page.
package mcptest

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Program is the import path of the same server as a program, over stdio.
const Program = "github.com/skilldrill/skilldrill/engine/mcp/mcptest/serve"

// AddSchema is the input schema of the tool "add". Its keys are in no sorted order.
const AddSchema = `{"type":"object","required":["b","a"],"properties":{"b":{"type":"number"},"a":{"type":"number"}}}`

type handler func(context.Context, *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error)

// New returns the server.
func New() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "mcptest", Version: "1"}, &sdk.ServerOptions{PageSize: 2})
	offer := func(tool sdk.Tool, handle handler) {
		if tool.InputSchema == nil {
			tool.InputSchema = json.RawMessage(`{"type":"object"}`)
		}
		server.AddTool(&tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return handle(ctx, request.Params)
		})
	}
	sum := json.RawMessage(`{"type":"object","required":["sum"],"properties":{"sum":{"type":"number","minimum":0}}}`)
	offer(sdk.Tool{
		Name: "add", Description: "Adds two numbers  and gives their sum.", InputSchema: json.RawMessage(AddSchema), OutputSchema: sum,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
	}, add)
	offer(sdk.Tool{Name: "echo", Description: "Repeats its input."}, echo)
	offer(sdk.Tool{Name: "fail", Description: "Reports that the shelf is empty."}, fail)
	offer(sdk.Tool{Name: "hang", Description: "Never answers."}, hang)
	offer(sdk.Tool{Name: "exit", Description: "Ends the process."}, exit)
	offer(sdk.Tool{Name: "flood", Description: "Writes five megabytes."}, flood)
	offer(sdk.Tool{Name: "inspect", Description: "Describes the process and the request."}, inspect)
	offer(sdk.Tool{Name: "read", Description: "Reads a file."}, read)
	offer(sdk.Tool{Name: "spawn", Description: "Starts a child that sleeps."}, spawn)
	return server
}

// Handler serves the server over streamable HTTP.
func Handler(options *sdk.StreamableHTTPOptions) http.Handler {
	server := New()
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
}

func data(value any) *sdk.CallToolResult { return &sdk.CallToolResult{StructuredContent: value} }

func text(words string, isError bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: words}}, IsError: isError}
}

func add(_ context.Context, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	var terms struct{ A, B float64 }
	err := json.Unmarshal(call.Arguments, &terms)
	return data(map[string]any{"sum": terms.A + terms.B}), err
}

func echo(_ context.Context, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	return data(call.Arguments), nil
}

func fail(context.Context, *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	return text("the shelf is empty", true), nil
}

func hang(ctx context.Context, _ *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func exit(context.Context, *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	_, _ = os.Stderr.WriteString("out of cheese " + os.Getenv("TOKEN") + "\n")
	os.Exit(7)
	return nil, errors.ErrUnsupported
}

func flood(context.Context, *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	return text(strings.Repeat("x", 5<<20), false), nil
}

func inspect(_ context.Context, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	return data(map[string]any{"pid": os.Getpid(), "token": os.Getenv("TOKEN"), "meta": call.Meta}), nil
}

func read(_ context.Context, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	var file struct{ Path string }
	if err := json.Unmarshal(call.Arguments, &file); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(file.Path)
	if err != nil {
		return text(err.Error(), true), nil
	}
	return text(string(content), false), nil
}

func spawn(context.Context, *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	child := exec.Command("sleep", "600")
	if err := child.Start(); err != nil {
		return nil, err
	}
	return text(strconv.Itoa(child.Process.Pid), false), nil
}
