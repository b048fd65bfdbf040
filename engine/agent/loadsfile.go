package agent

import (
	"path"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

var (
	// otherTool matches the tools that may name a SKILL.md and do not read it.
	otherTool = lazy.Regexp(
		`(?i)write|edit|patch|replace|create|glob|grep|search|list|todo|plan|topic|intent|agent|^(?:ls|rg|task|sql)$`)
	// otherCommand matches a shell command of that kind, alone or as the start of a tool's arguments.
	otherCommand = lazy.Regexp(`(?:^|\b(?:cmd|command)"?\s*:\s*["'\x60])\s*` +
		`(?:(?:ls|find|stat|test|\[|wc|file|rg|grep|echo|printf|touch|mkdir|cp|mv|rm|tee)\s|cat\s*>|\*\*\* )`)
	commandEnd = lazy.Regexp(`&&|[;|\n]`)
	// remark matches what a model says of a command, beside it.
	remark = lazy.Regexp(`"(?:description|justification)"\s*:\s*"(?:[^"\\]|\\.)*"`)

	pathWord = lazy.Regexp(`(?:[\pL\pN_.:@*/-]|\{[\pL\pN_.,-]+\})+`)
	choices  = lazy.Regexp(`^(.*)\{(.*)\}(.*)$`)
	// holdsSkills matches the name of a folder of skills. Codex keeps its own in .system, and lists folders as r0 or r1.
	holdsSkills = lazy.Regexp(`^(?:skills|\.system|r\d+)$`)
)

// skillFoldersRead returns the folders whose SKILL.md a call reads. That is how Codex loads a skill, and any agent may.
func skillFoldersRead(call transcript.ToolCall) (folders []string) {
	if !strings.Contains(call.Arguments, skillFileName) || otherTool().MatchString(call.Name) {
		return nil
	}
	text := remark().ReplaceAllString(call.Arguments, "")
	text = strings.NewReplacer(`\\`, "/", `\/`, "/", `\n`, "\n", `\"`, `"`, `\u0026`, "&").Replace(text)
	for _, command := range commandEnd().Split(text, -1) {
		if otherCommand().MatchString(command) {
			continue
		}
		for _, word := range pathWord().FindAllString(command, -1) {
			if path.Base(word) != skillFileName || strings.Contains(word, "*") {
				continue // reading every skill is a look around
			}
			if folder := path.Dir(word); folder != "." {
				folders = append(folders, expandChoices(folder)...)
			} else if folder = currentFolder(text); folder != "" {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// expandChoices reads skills/{a,b} as a shell does.
func expandChoices(folder string) (folders []string) {
	parts := choices().FindStringSubmatch(folder)
	if parts == nil {
		return []string{folder}
	}
	for choice := range strings.SplitSeq(parts[2], ",") {
		folders = append(folders, parts[1]+choice+parts[3])
	}
	return folders
}

// currentFolder finds the skill's folder that a call changes to, or gives as its place to run in.
func currentFolder(text string) string {
	for _, word := range pathWord().FindAllString(text, -1) {
		if strings.Contains(word, "skills/") && path.Ext(word) != ".md" {
			return path.Clean(word)
		}
	}
	return ""
}
