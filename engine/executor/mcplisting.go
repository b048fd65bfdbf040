package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/skills"
)

// List asks every declared server for its tools, side by side. It must return before AddTools is called.
func (s *MCPServers) List(ctx context.Context, env Environment) error {
	unlisted := make([]error, len(s.declared))
	var listing sync.WaitGroup
	for i, source := range s.declared {
		if source.offersTools() {
			listing.Go(func() { source.listed, unlisted[i] = s.list(ctx, source, env) })
		}
	}
	listing.Wait()
	return cmp.Or(ctx.Err(), errors.Join(unlisted...))
}

// AddTools puts the listed tools in a catalogue, as skills.
func (s *MCPServers) AddTools(catalogue *skills.Catalogue) error {
	var problems problem.List
	for _, source := range s.declared {
		problems = append(problems, source.addTo(catalogue)...)
	}
	return problems.Err()
}

func (s *MCPServers) list(ctx context.Context, source *mcpSource, env Environment) ([]json.RawMessage, error) {
	client, failed := s.client(source.mcpServer, "the MCP server "+source.name, env)
	if failed == nil {
		tools, fault := client.List(ctx)
		if fault == nil {
			hide := client.secrets.Masker
			hide.Shortest = secret.ShortestKey // masking an ordinary word would change how the tool is routed
			for i, tool := range tools {
				tools[i] = json.RawMessage(hide.Text(string(tool)))
			}
			return tools, nil
		}
		failed = client.failureOf(fault, env)
	}
	return nil, problem.New(source.at, "cannot list tools: %s", failed.Message)
}

func (s *mcpSource) addTo(catalogue *skills.Catalogue) problem.List {
	var names []string
	var chosen []json.RawMessage
	for _, tool := range s.listed {
		var head struct{ Name string }
		_ = json.Unmarshal(tool, &head) // FromTools says what is wrong with it
		if names = append(names, head.Name); s.Tools == nil || slices.Contains(s.Tools, head.Name) {
			chosen = append(chosen, tool)
		}
	}
	found, problems := skills.FromTools(chosen, s.at, s.Prefix)
	for _, name := range slices.AppendSeq(slices.Clone(s.Tools), maps.Keys(s.Overrides)) {
		if !slices.Contains(names, name) {
			problems.Addf(s.at, "the MCP server %s has no tool %q%s", s.name, name, problem.Suggest(name, names))
		}
	}
	for _, skill := range found {
		s.declare(skill.Manifest, skill.Name[len(s.Prefix):])
		if other := catalogue.Find(skill.Name); other != nil {
			problems.Addf(s.at, "the name %s, of a tool of the MCP server %s, is also taken by %s; give the server a prefix, or choose its tools", skill.Name, s.name, other.Source)
		} else {
			problems.Add(s.at, catalogue.Add(skill))
		}
	}
	return problems
}
