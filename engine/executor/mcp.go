package executor

import (
	"context"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/mcp"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// mcpExecutor calls a tool of an MCP server.
type mcpExecutor struct {
	spec *Spec
	env  Environment
}

// Prepare starts a server that is a program. Execute reports what went wrong with that.
func (e mcpExecutor) Prepare(ctx context.Context) {
	if client, _ := e.env.MCP.clientFor(e.spec, e.env); client != nil && client.isProgram {
		client.Start(ctx)
	}
}

func (e mcpExecutor) Execute(ctx context.Context, call Call) Result {
	if ctx.Err() != nil {
		return Failed(Interrupted(ctx))
	}
	if call.Input == nil {
		call.Input = map[string]any{}
	}
	client, failed := e.env.MCP.clientFor(e.spec, e.env)
	if failed != nil {
		return Failed(failed)
	}
	client = new(*client) // other calls share it
	client.secrets.noteCall(call)
	started := time.Now()
	result, fault := client.Call(ctx, e.spec.mcp.tool, jsonvalue.Encode(call.Input), call.IdempotencyKey)
	logged := Exchange{Target: "MCP " + client.name + " " + e.spec.mcp.tool, Took: time.Since(started)}
	if fault != nil {
		logged.Status = fault.Status
		return client.secrets.attachTo(resultOf(nil, client.failureOf(fault, e.env), []Exchange{logged}))
	}
	logged.Body = e.env.loggable(excerpt(client.secrets.Text(string(result))))
	data, failed := client.interpret(result, e.spec.mcp.tool, e.env)
	return client.secrets.attachTo(resultOf(data, failed, []Exchange{logged}))
}

// mcpClient is a server, with what is needed to speak of it.
type mcpClient struct {
	*mcp.Server
	name                string
	secrets             secrets
	isProgram, confined bool
}

func (c *mcpClient) quote(text string, env Environment) string {
	return env.detail(excerpt(c.secrets.Text(text)))
}

func (c *mcpClient) failureOf(fault *mcp.Fault, env Environment) *failure.Failure {
	said := withLog(excerpt(c.secrets.Text(fault.Detail)), endOfLog(c.secrets.Text(fault.Log)))
	failed := failure.New(kindOfFault(fault), "the MCP server %s %s%s", c.name, c.secrets.Text(fault.What), env.detail(said))
	failed.RetryAfter = retryAfter(fault.Status, fault.Header)
	failed.Message += c.sandboxNote(fault.Detail + fault.Log)
	return failed
}

// sandboxNote ends a message about a complaint that the sandbox may have caused.
func (c *mcpClient) sandboxNote(complaint string) string {
	if !c.confined || !refusal().MatchString(complaint) {
		return ""
	}
	return "; the server runs in the sandbox, which refuses the files and network that it does not declare"
}

// kindOfFault leaves no doubt about a call that was never sent, as when the handshake failed.
func kindOfFault(fault *mcp.Fault) failure.Kind {
	kind := fault.Kind
	if kind == "" {
		kind = kindOfStatus(fault.Status)
	}
	switch {
	case fault.Sent:
		return kind
	case kind == failure.ConnectionLost, kind == failure.ServerError, kind == failure.Malformed:
		return failure.Unreachable
	case kind == failure.Forbidden, kind == failure.Rejected:
		return failure.Misconfigured
	default:
		return kind
	}
}
