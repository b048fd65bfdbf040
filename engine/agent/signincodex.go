package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// codexDepth is how many folders below skills/ Codex looks.
const codexDepth = 6

var (
	shellWrapper = lazy.Regexp(`(?s)^\S+ -l?c ['"]*(.*?)['"]*$`)
	nameField    = lazy.Regexp(`(?m)^name:[ \t]*["']?([\pL\pN_.:-]+)`)
)

// startCodexSignedIn leaves the home folder new, which keeps ~/.agents and the shell's profile out.
func startCodexSignedIn(trial hostTrial, getenv func(string) string) hostStart {
	home := cmp.Or(getenv("CODEX_HOME"), filepath.Join(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), ".codex"))
	var switchedOff []string
	for _, file := range skillFilesBelow(filepath.Join(home, "skills"), codexDepth) {
		switchedOff = append(switchedOff, "{path="+jsonText(file)+",enabled=false}")
	}
	args := []string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only", "--model=" + trial.Model,
		"--ignore-user-config", "--ignore-rules", "--config=skills.config=[" + strings.Join(switchedOff, ",") + "]",
	}
	for _, setting := range []string{
		`approval_policy="never"`, `web_search="disabled"`, "check_for_update_on_startup=false",
		"analytics.enabled=false", "feedback.enabled=false", "features.plugins=false", "features.apps=false",
		"features.hooks=false", "features.memories=false", "features.skill_mcp_dependency_install=false",
		"features.unbounded_connection_retries=false",
	} {
		args = append(args, "--config="+setting)
	}
	return hostStart{args: append(args, "-"), env: []string{"CODEX_HOME=" + home}}
}

// skillFilesBelow finds the user's own skills by the names of their files alone. Codex keeps its own in a dot folder.
func skillFilesBelow(folder string, depth int) (files []string) {
	entries, _ := os.ReadDir(folder) // what cannot be listed is no folder, or is closed to Codex too
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); entry.Name() == skillFileName {
			files = append(files, path)
		} else if depth > 0 && !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, skillFilesBelow(path, depth-1)...)
		}
	}
	return files
}

// readCodexEvent takes commands that follow each other with no pause for one reply, since no event marks its end.
func readCodexEvent(line []byte, events *Events) {
	if line == nil {
		events.replying = events.replying && len(events.running) > 0
		return
	}
	event := gjson.ParseBytes(line)
	item := event.Get("item")
	switch event.Get("type").Str + " " + item.Get("type").Str {
	case "item.started command_execution":
		events.running[item.Get("id").Str] = true
	case "item.completed command_execution":
		delete(events.running, item.Get("id").Str)
		turn, call := codexTurn(events), codexCall(item)
		if turn.Calls = append(turn.Calls, call); item.Get("status").Str == "completed" {
			events.Offered = append(events.Offered, call.Arguments...) // a skill that could be read is there
		}
	case "item.completed agent_message":
		text := item.Get("text").Str
		if turns := events.Conversation; len(turns) > 0 && len(turns[len(turns)-1].Calls) > 0 {
			events.replying = false
		}
		codexTurn(events).Text = text
	case "turn.completed ":
		usage := event.Get("usage")
		events.finished, codexTurn(events).Tokens = true, model.Usage{
			Input: int(usage.Get("input_tokens").Int()), CacheRead: int(usage.Get("cached_input_tokens").Int()),
			Output: int(usage.Get("output_tokens").Int()), Reasoning: int(usage.Get("reasoning_output_tokens").Int()),
		}
	case "turn.failed ":
		events.failure = cmp.Or(event.Get("error.message").Str, "it gave no reason")
	}
}

// codexTurn returns the turn that an event belongs to. What Codex says before a command is part of the same turn.
func codexTurn(events *Events) *transcript.Turn {
	last := len(events.Conversation) - 1
	if last < 0 || !events.replying && len(events.Conversation[last].Calls) > 0 {
		events.Conversation, last = append(events.Conversation, transcript.Turn{Role: model.Assistant}), last+1
	}
	events.replying = true
	return &events.Conversation[last]
}

// codexCall writes a command as the model would have called it.
func codexCall(item gjson.Result) transcript.ToolCall {
	command := shellWrapper().ReplaceAllString(item.Get("command").Str, "$1")
	arguments := object{"cmd": command}
	// The event lacks the folder that a command ran in, so only the text tells whose SKILL.md a bare name meant.
	name := nameField().FindStringSubmatch(item.Get("aggregated_output").Str)
	if name != nil && strings.Contains(command, skillFileName) {
		arguments["workdir"] = "skills/" + name[1]
	}
	return transcript.ToolCall{Name: "exec_command", Arguments: jsonText(arguments)}
}
