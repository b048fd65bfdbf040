package observed

import (
	"html"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills"
)

// "No skill" is a fair label only if the model could have chosen any. Many logs show what it was offered.

// listEntry matches a name in a host's list of skills: after a dash, between tags, or in Copilot's last line.
var listEntry = lazy.Regexp(`(?m)^- (.+?)(?::? \(|: |:?$)|<name>(.*?)</name>|` +
	`^Additional skills available[^:]*: (.*)`)

// list takes a host's list of skills, or an addition to it.
func (c *conversation) list(text string) {
	if c.listed == nil {
		c.listed = map[string]bool{}
	}
	for _, match := range listEntry().FindAllStringSubmatch(text, -1) {
		for name := range strings.SplitSeq(html.UnescapeString(match[1]+match[2]+match[3]), ", ") {
			if load := c.load(name); load.Known {
				c.listed[load.Skill] = true
			}
		}
	}
}

// missingFromList returns a SKILL.md of the project that a host did not list, or "".
func (im *importer) missingFromList(listed map[string]bool) string {
	for _, skill := range im.Catalogue.Skills {
		if listed != nil && len(skill.HostCopies) > 0 && !skill.Hidden && !listed[skill.Name] {
			return skill.Name
		}
	}
	return ""
}

// missingFromTools returns a skill that is not among a request's tools, or "".
// Beside a tool that loads skills, it is enough that the record names the skill anywhere.
func (im *importer) missingFromTools(tools []string, record string) string {
	offered, hasLoader := map[string]bool{}, false
	for _, tool := range tools {
		for _, load := range im.toolLoads.Of(transcript.ToolCall{Name: tool}) {
			offered[load.Skill], hasLoader = true, hasLoader || !load.Known
		}
	}
	isNamed := func(skill *skills.Skill) bool { return hasLoader && strings.Contains(record, skill.ShortName()) }
	for _, skill := range im.Catalogue.Skills {
		if len(tools) > 0 && !skill.Hidden && !offered[skill.Name] && !isNamed(skill) {
			return skill.Name
		}
	}
	return ""
}

// offerIn returns the tools that a request lets the model call, and its mode, such as none or required.
func offerIn(asked gjson.Result) (tools []string, mode string) {
	choice := first(asked, "tool_choice.allowed_tools", "tool_choice", "function_call",
		"toolConfig.functionCallingConfig", "tool_config.function_calling_config")
	if only := first(choice, "name", "function.name"); only.Exists() {
		return []string{only.Str}, "required"
	}
	if tools = toolNames(first(choice, "tools", "allowedFunctionNames", "allowed_function_names")); len(tools) == 0 {
		tools = append(toolNames(first(asked, "tools", "functions")), toolNames(asked.Get("input.#.tools|@flatten"))...)
	}
	return tools, strings.ToLower(first(choice, "mode", "type", "@this").Str)
}

// toolNames reads a list of tools in any maker's shape.
func toolNames(tools gjson.Result) (names []string) {
	for _, tool := range tools.Array() {
		if group := first(tool, "functionDeclarations", "function_declarations", "tools"); group.IsArray() {
			names = append(names, toolNames(group)...)
		} else {
			names = append(names, first(tool, "function.name", "name", "type", "@this").Str)
		}
	}
	return names
}

// toolNames reads the tools of a span, which only some instrumentations record.
func (a attributes) toolNames() []string {
	names := toolNames(unwrapped(a["gen_ai.tool.definitions"]))
	for i := 0; ; i++ {
		name := a["llm.request.functions."+strconv.Itoa(i)+".name"]
		if !name.Exists() {
			return names
		}
		names = append(names, name.Str)
	}
}
