package hosts_test

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// host says how a model uses one host's tools.
type host struct {
	name, model, version string
	folder               string // of its skills
	load, read, run      func(string) modelstub.Reply
	builtIn              string // one of its own skills
	pluginSkill          string // what its model calls the skill docs:pdf
	findsNested          bool
	overflow             string // how its model's maker refuses a request that is too long
}

func (h host) target() string { return h.name + ":" + h.model }

// calling returns a reply that calls a tool, with a text put into its arguments.
func calling(tool, arguments string) func(string) modelstub.Reply {
	return func(text string) modelstub.Reply {
		return modelstub.Reply{Calls: []string{tool}, Arguments: fmt.Sprintf(arguments, text)}
	}
}

// codexRuns is a command as Codex's newer models write it: inside a script.
func codexRuns(command string) modelstub.Reply {
	script := fmt.Sprintf("text(await tools.exec_command({cmd: %q}))", command)
	return modelstub.Reply{Calls: []string{"exec"}, Arguments: script, FreeText: true}
}

func allHosts() []host {
	const shell = `{"command":%q,"description":"A command"}`
	const openAIOverflow = `{"error":{"code":"context_length_exceeded","message":"The maximum context length is 9 tokens."}}`
	return []host{
		{
			name: "claude-code", model: "claude-sonnet-4-5", version: "2.1.358", folder: ".claude",
			load: calling("Skill", `{"skill":%q}`), read: calling("Read", `{"file_path":%q}`),
			run:     calling("Bash", shell),
			builtIn: "code-review", pluginSkill: "docs:pdf",
			overflow: `{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 10 tokens > 9"}}`,
		},
		{
			name: "codex", model: "gpt-5.6-sol", version: "0.177.4", folder: ".agents",
			load:    func(name string) modelstub.Reply { return codexRuns("cat .agents/skills/" + name + "/SKILL.md") },
			read:    func(path string) modelstub.Reply { return codexRuns("cat " + path) },
			run:     codexRuns,
			builtIn: "skill-creator", pluginSkill: "docs/skills/pdf", findsNested: true, overflow: openAIOverflow,
		},
		{
			name: "gemini-cli", model: "gemini-2.5-pro", version: "0.72.0", folder: ".agents",
			load: calling("activate_skill", `{"name":%q}`), read: calling("read_file", `{"file_path":%q}`),
			run:     calling("run_shell_command", shell),
			builtIn: "skill-creator", pluginSkill: "pdf",
			overflow: `{"error":{"code":400,"message":"The input token count (10) exceeds the maximum number of tokens allowed (9)."}}`,
		},
		{
			name: "opencode", model: "gpt-4.1", version: "1.19.5", folder: ".agents",
			load: calling("skill", `{"name":%q}`), read: calling("read", `{"filePath":%q}`),
			run:     calling("bash", shell),
			builtIn: "customize-opencode", pluginSkill: "pdf", findsNested: true, overflow: openAIOverflow,
		},
		{
			name: "copilot", model: "gpt-4.1", version: "1.0.102", folder: ".agents",
			load: calling("skill", `{"skill":%q}`), read: calling("view", `{"path":%q}`),
			run:     calling("bash", shell),
			builtIn: "customize-cloud-agent", pluginSkill: "pdf", findsNested: true, overflow: openAIOverflow,
		},
	}
}

var workspacePath = regexp.MustCompile(`/[\w/.-]*skilldrill-workspace-\d+`)

func workspaceOf(request modelstub.Request) string {
	for _, path := range workspacePath.FindAllString(string(request.Body), -1) {
		if !strings.Contains(path, "skilldrill-home-") { // Gemini CLI names a folder of its home after the workspace
			return path
		}
	}
	return ""
}

// notes is the path of a file of the skill refund, in the workspace that a request comes from.
func (h host) notes(request modelstub.Request) string {
	return workspaceOf(request) + "/" + h.folder + "/skills/refund/notes.md"
}
