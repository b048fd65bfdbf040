package agent

import (
	"fmt"
	"path/filepath"

	"github.com/skilldrill/skilldrill/internal/toolname"
)

func codex() hostKind {
	return hostKind{
		program: "codex", npmPackage: "@openai/codex", folder: ".agents",
		// It gives a skill the prefix of the plugin whose manifest lies in a folder above it.
		pluginFolder: func(at places, plugin string) string {
			return filepath.Join(at.workspace, ".agents", "skills", plugin)
		},
		start: startCodex,
		read:  readCodex,
	}
}

const codexSettings = `model_provider = "skilldrill"
approval_policy = "never"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
features.skill_mcp_dependency_install = false
features.unbounded_connection_retries = false

[model_providers.skilldrill]
name = "skilldrill"
base_url = %q
env_key = "SKILLDRILL_GATEWAY_KEY"
wire_api = "responses"
request_max_retries = %[2]d
stream_max_retries = %[2]d
`

// Its tools would otherwise be hidden until searched for, or be called inside scripts, where no grader sees a call.
const codexServer = `[mcp_servers.%s]
url = %q
required = true
omit_tools_from = ["deferred", "code_mode"]
`

func startCodex(trial hostTrial) hostStart {
	// Its own sandbox mounts folders on Linux, which a confined process cannot do, so every command would fail.
	// There our sandbox takes its place, and keeps the workspace of a routing trial read-only.
	mode := "read-only"
	if trial.confined {
		mode = "danger-full-access"
	}
	settings := fmt.Sprintf(codexSettings, trial.Gateway+"/v1", trial.retries())
	if trial.MCP != "" {
		settings += fmt.Sprintf(codexServer, toolname.StubServer, trial.MCP)
	}
	return hostStart{
		args: []string{
			"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=" + mode, "--model=" + trial.Model, "-",
		},
		env:   []string{"SKILLDRILL_GATEWAY_KEY=" + trial.Key},
		files: map[string]string{".codex/config.toml": settings},
	}
}

func readCodex(line []byte, said *hostOutput) {
	event := eventOf[struct {
		Type  string
		Item  struct{ Type, Text string }
		Error struct{ Message string }
	}](line)
	if event.Type == "turn.failed" {
		said.failure = event.Error.Message
	} else if event.Type == "item.completed" && event.Item.Type == "agent_message" {
		said.answer = event.Item.Text
	}
}
