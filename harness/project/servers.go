package project

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// UnlistedError means that an MCP server's tools, or a remote's shared skills, are unknown, so that nothing can be measured.
type UnlistedError struct{ error }

func (e UnlistedError) Unwrap() error { return e.error }

// Connect fetches the shared skills, and starts the project's MCP servers and lists their tools, for LoadLibrary to add.
// Close must follow, whatever the error.
func (p *Project) Connect(ctx context.Context) error {
	if err := p.FetchShared(ctx); err != nil {
		return err
	}
	config := p.EngineConfig(nil)
	env := executor.Environment{
		Vars: config.Vars, Secret: config.Secret, Unconfined: config.Unconfined, Privacy: config.Privacy,
	}
	if err := p.servers.List(ctx, env); err != nil {
		return UnlistedError{err}
	}
	return nil
}

// HasServers reports whether the project file declares MCP servers, soundly or not.
func (p *Project) HasServers() bool { return p.root.Get("mcp_servers") != nil }

// Close stops every MCP server and router that has been started.
func (p *Project) Close() {
	p.servers.Close()
	p.routers.Close()
}

func (p *Project) checkServerNames(library *workflow.Library) (problems problem.List) {
	for _, skill := range library.Catalogue.Skills {
		if skill.Manifest != nil && skill.Manifest.Executor.Get(string(executor.MCP)) != nil {
			problems.Add(skill.Source, p.servers.Check(library.Find(skill.Name).Executor))
		}
	}
	return problems
}

// Servers returns the project's MCP servers.
func (p *Project) Servers() *executor.MCPServers { return p.servers }
