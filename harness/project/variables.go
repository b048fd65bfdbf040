package project

import (
	"context"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
)

// Programs need these variables to start, and none is a secret.
const plainVariables = "PATH HOME USER LANG LC_ALL TZ TMPDIR VIRTUAL_ENV PYTHONPATH SSL_CERT_FILE " +
	"SYSTEMROOT PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA"

// IsPlainVariable reports whether an environment variable describes the machine, and so is no secret.
func IsPlainVariable(name string) bool { return slices.Contains(strings.Fields(plainVariables), name) }

// ModelVariables names the environment variables that the models of a run are given, keys included.
func (p *Project) ModelVariables() (names []string) {
	models, _ := p.Models() // Load reports the mistakes
	for _, model := range models {
		names = append(append(names, model.KeyEnv), p.entries[model.Name].Env...)
		if model.Ranking != nil {
			names = append(names, model.Ranking.KeyEnv)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Servers returns the project's MCP servers.
func (p *Project) Servers() *executor.MCPServers { return p.servers }

// FetchShared is the part of Connect that starts none of the project's programs.
func (p *Project) FetchShared(ctx context.Context) error { return p.openShared(ctx) }
