package executor

import (
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/mcp"
)

// stubPath is where a stub plays an MCP server.
const stubPath = "/mcp"

// client fills in a server's variables and secrets, and starts nothing. user names who needs it.
func (s *mcpServer) client(user string, env Environment, programs *Programs) (*mcpClient, *failure.Failure) {
	needs := &Spec{skill: user, vars: s.vars, secrets: s.secrets}
	client := &mcpClient{name: s.name, isProgram: s.command != nil && env.Stub == nil}
	var transport mcp.Transport
	var failed *failure.Failure
	if client.isProgram {
		transport, failed = s.overStdio(client, needs, env, programs)
	} else {
		transport, failed = s.overHTTP(client, needs, env)
	}
	if failed != nil {
		failed.Message = client.secrets.Text(failed.Message)
		return nil, failed
	}
	client.Server = mcp.NewServer(transport, s.startTimeout)
	return client, nil
}

// overHTTP takes its address and headers from the request that an HTTP skill would make.
func (s *mcpServer) overHTTP(client *mcpClient, needs *Spec, env Environment) (mcp.Transport, *failure.Failure) {
	attempt := httpAttempt{spec: s.http, env: env}
	first, failed := attempt.firstRequest(needs)
	if client.secrets = attempt.secrets; failed != nil {
		return nil, failed
	}
	if env.Stub == nil {
		return mcp.HTTP{URL: first.url.String(), Header: first.header, Transport: env.transport()}, nil
	}
	first.url.Path, first.url.RawPath, first.url.RawQuery = stubPath, "", ""
	return mcp.HTTP{URL: first.url.String(), Header: first.header, Transport: unproxied{env.transport()}}, nil
}

type unproxied struct{ transport *http.Transport }

func (u unproxied) RoundTrip(request *http.Request) (*http.Response, error) {
	return u.transport.RoundTrip(request.WithContext(context.WithValue(request.Context(), direct{}, true)))
}

func (s *mcpServer) overStdio(client *mcpClient, needs *Spec, env Environment, programs *Programs) (mcp.Transport, *failure.Failure) {
	scope, failed := env.scope(needs, Call{}, &client.secrets)
	if failed != nil {
		return nil, failed
	}
	granted, err := s.command.grant(scope, env, &client.secrets)
	if err != nil {
		return nil, failure.New(failure.Misconfigured, "the MCP server %s cannot be started: %v", s.name, err)
	}
	client.confined = granted.policy.Confined
	return mcp.Stdio(func(ctx context.Context, stdin, stdout *os.File, stderr io.Writer) (mcp.Process, error) {
		found, err := s.command.launch(ctx, programs)
		if err != nil {
			return nil, err
		}
		cmd := exec.Command(found.program.Path, found.args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
		return s.command.start(cmd, found, granted)
	}), nil
}
