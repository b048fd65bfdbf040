package agent

import (
	"encoding/json"

	"github.com/skilldrill/skilldrill/internal/toolname"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// hostKind is what differs between hosts. docs/agents.md describes each.
type hostKind struct {
	program, npmPackage string
	// helpers are programs that it would download if they were not on its PATH.
	helpers []string
	// folder is the folder of the workspace that gets the skills.
	folder string
	// pluginFolder returns where a plugin is installed. It is nil if the host gives a plugin's skills no prefix.
	pluginFolder func(at places, plugin string) string
	// env returns the variables that it needs even to print its version.
	env func(at places) []string
	// start says how to start one trial. The prompt is always given on standard input, where it cannot be a flag.
	start func(trial hostTrial) hostStart
	// read notes what one line of its output says of the answer, or of a failure.
	read func(line []byte, said *hostOutput)
}

func hostKinds() map[hosts.Name]hostKind {
	return map[hosts.Name]hostKind{
		hosts.ClaudeCode: claudeCode(),
		hosts.Codex:      codex(),
		hosts.GeminiCLI:  geminiCLI(),
		hosts.OpenCode:   openCode(),
		hosts.Copilot:    copilot(),
	}
}

// places are the folders of one process.
type places struct {
	workspace, home, temporary string
	// pluginsFolder exists only if a plugin is installed there.
	pluginsFolder string
	// shared is filled while the host is prepared. Every trial can read it.
	shared string
}

// hostTrial is a launch whose skills are installed.
type hostTrial struct {
	Launch
	places
	plugins  []string // the names of their folders
	confined bool
}

// retries is low even in a drill: with their own limits, hosts go on for minutes.
func (t hostTrial) retries() int {
	if t.Retries {
		return 2
	}
	return 0
}

// mcpServers returns a host's table of servers, given the settings of ours but for its address.
func (t hostTrial) mcpServers(settings object) object {
	if t.MCP == "" {
		return object{}
	}
	settings["url"] = t.MCP
	return object{toolname.StubServer: settings}
}

// hostOutput is how a host says that a trial ended.
type hostOutput struct{ answer, failure string }

// hostStart is how a host is told of its gateway and its limits.
type hostStart struct {
	args, env []string
	input     string            // empty for the prompt as it is
	files     map[string]string // their text, by their path in the home folder
}

type object = map[string]any

func jsonText(value any) string {
	text, _ := json.Marshal(value) // only maps, lists and texts are given
	return string(text)
}

// eventOf reads a line of a host's output. What does not fit the type is left at its zero value.
func eventOf[Event any](line []byte) (event Event) {
	_ = json.Unmarshal(line, &event) // hosts also print plain text, and events of other shapes
	return event
}
