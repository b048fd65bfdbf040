package agent

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/toolname"
)

func claudeCode() hostKind {
	return hostKind{
		program: "claude", npmPackage: "@anthropic-ai/claude-code", folder: ".claude",
		pluginFolder: pluginApart,
		env: func(at places) []string {
			return []string{
				// With a folder of its own named, it does not use the user's entry in the macOS keychain.
				"CLAUDE_CONFIG_DIR=" + filepath.Join(at.home, ".claude"),
				"CLAUDE_CODE_TMPDIR=" + at.temporary,
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
				"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
			}
		},
		start: startClaudeCode,
		read:  readClaudeCode,
	}
}

func startClaudeCode(trial hostTrial) hostStart {
	args := []string{
		"--print", "--output-format=json", "--model=" + trial.Model, "--setting-sources=project",
		"--strict-mcp-config", "--no-session-persistence", "--permission-mode=dontAsk",
	}
	if trial.Acts {
		// The tools would otherwise be hidden until the model searches for them.
		servers := trial.mcpServers(object{"type": "http", "alwaysLoad": true})
		args = append(args, "--allowedTools=Skill,Bash,Read,Glob,Grep,Edit,Write,NotebookEdit,mcp__"+toolname.StubServer,
			"--mcp-config="+jsonText(object{"mcpServers": servers}))
	} else {
		// A skill's hooks, and the commands in its body, would otherwise run as soon as it is loaded.
		settings := object{"disableAllHooks": true, "disableSkillShellExecution": true}
		args = append(args, "--allowedTools=Skill", "--settings="+jsonText(settings))
	}
	for _, plugin := range trial.plugins {
		args = append(args, "--plugin-dir="+pluginApart(trial.places, plugin))
	}
	return hostStart{
		args: args, input: asClaudeInput(trial.Prompt, trial.Skills),
		env: []string{
			"ANTHROPIC_BASE_URL=" + trial.Gateway, "ANTHROPIC_API_KEY=" + trial.Key,
			"CLAUDE_CODE_MAX_RETRIES=" + strconv.Itoa(trial.retries()),
		},
	}
}

// asClaudeInput lets a leading slash call a skill, and do nothing else. Claude Code would run /clear, and for
// "/etc/hosts is broken" it would list no skills at all. After a space, a slash is plain text.
func asClaudeInput(prompt string, installed []Skill) string {
	if !strings.HasPrefix(prompt, "/") {
		return prompt
	}
	command := strings.Fields(prompt)[0]
	if slices.ContainsFunc(installed, func(s Skill) bool { return command == "/"+s.Name }) {
		return prompt
	}
	return " " + prompt
}

func readClaudeCode(line []byte, said *hostOutput) {
	event := eventOf[struct {
		Type, Result string
		IsError      bool `json:"is_error"`
	}](line)
	if event.Type == "result" && event.IsError {
		said.failure = event.Result
	} else if event.Type == "result" {
		said.answer = event.Result
	}
}
