package audit

import (
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// entry is one skill in a host's list.
type entry struct {
	name, description string
	// folder is where the skill lies, if the list says so. A name alone may be that of a built-in skill.
	folder string
	size   int // in characters, with its markup; 0 for a name that stands outside the list's budget
	// lead is a longer text that is sure to end in the description, where it is unsure where that starts.
	lead string
}

// dialect is how one host writes its list.
type dialect struct {
	// list matches the text of the list, in its first group.
	list *regexp.Regexp
	read func(list string, installed map[string]bool) []entry
	// byFolderName is true of a host that calls a skill by its folder's name.
	byFolderName bool
	// model is given to a host that has no default of its own without a sign-in.
	model string
}

func dialects() map[hosts.Name]dialect {
	const usualModel = "gpt-4.1"
	return map[hosts.Name]dialect{
		hosts.ClaudeCode: {list: claudeList(), read: readClaudeList, byFolderName: true},
		hosts.Codex:      {list: codexList(), read: readCodexList},
		hosts.GeminiCLI:  {list: taggedList(), read: readLocatedList},
		hosts.OpenCode:   {list: taggedList(), read: readLocatedList, model: usualModel},
		hosts.Copilot:    {list: taggedList(), read: readCopilotList, model: usualModel},
	}
}

var (
	claudeList  = lazy.Regexp(`(?ms)^The following skills are available[^\n]*\n\n(.*?)(?:\n\n|\z)`)
	claudeEntry = lazy.Regexp(`(?m)^- (.+?)(?: \(.*?\))?(?:: (.*))?$`)

	codexList  = lazy.Regexp(`(?ms)^<skills_instructions>\n(.*)^</skills_instructions>`)
	codexRoot  = lazy.Regexp("(?m)^- `(\\w+)` = `(.*)`$")
	codexEntry = lazy.Regexp(`(?m)^- (.+?):(?: (.*))? \(file: (.*)\)$`)

	taggedList  = lazy.Regexp(`(?ms)^<available_skills>\n(.*)^</available_skills>`)
	taggedStart = lazy.Regexp(`<skill>\s*<name>(.*)</name>\s*<description>`)
	taggedEnd   = lazy.Regexp(`</description>\s*<location>(.*)</location>\s*</skill>`)
	moreNames   = lazy.Regexp(`\.\.\. and \d+ more\s*\z`)
	bareNames   = lazy.Regexp(`(?m)^Additional skills available[^:]*: (.*?)(?:\.\.\. and \d+ more)?\s*\z`)
)

// listIn returns the list from the first text of a request that holds one.
func (d dialect) listIn(value gjson.Result) (list string) {
	if value.Type == gjson.JSON {
		value.ForEach(func(_, part gjson.Result) bool {
			list = d.listIn(part)
			return list == ""
		})
	} else if match := d.list.FindStringSubmatch(value.Str); match != nil {
		list = match[1]
	}
	return list
}

func length(text string) int { return utf8.RuneCountInString(text) }

// readClaudeList relies on each of the project's descriptions being put on one line, as does readCodexList.
func readClaudeList(list string, _ map[string]bool) (entries []entry) {
	for _, match := range claudeEntry().FindAllStringSubmatch(list, -1) {
		entries = append(entries, entry{name: match[1], description: match[2], size: length(match[0]) + 1})
	}
	return entries
}

func readCodexList(list string, _ map[string]bool) (entries []entry) {
	roots := map[string]string{}
	for _, match := range codexRoot().FindAllStringSubmatch(list, -1) {
		roots[match[1]] = match[2]
	}
	for _, match := range codexEntry().FindAllStringSubmatch(list, -1) {
		file := match[3]
		if alias, rest, _ := strings.Cut(file, "/"); roots[alias] != "" {
			file = filepath.Join(roots[alias], rest)
		}
		entries = append(entries, entry{
			name: match[1], description: match[2], folder: filepath.Dir(file), size: length(match[0]) + 1,
		})
	}
	return entries
}

// readLocatedList reads a list that escapes nothing, so that a description may hold what looks like an entry.
// No description can know an installed path, so only such a path is trusted to end one of the project's entries.
func readLocatedList(list string, installed map[string]bool) (entries []entry) {
	from, afterLast := 0, 0
	for _, end := range taggedEnd().FindAllStringSubmatchIndex(list, -1) {
		one := entry{folder: filepath.Dir(list[end[2]:end[3]])}
		if installed[one.folder] {
			one.lead = list[from:end[0]]
			if start := taggedStart().FindStringIndex(list[afterLast:end[0]]); start != nil {
				one.description = list[afterLast+start[1] : end[0]]
			}
			from = end[1]
		}
		entries, afterLast = append(entries, one), end[1]
	}
	return entries
}

func readCopilotList(list string, _ map[string]bool) (entries []entry) {
	for _, end := range taggedEnd().FindAllStringSubmatchIndex(list, -1) {
		from := max(strings.LastIndex(list[:end[0]], "<skill>"), 0)
		if start := taggedStart().FindStringSubmatch(list[from:end[0]]); start != nil {
			one := entry{name: html.UnescapeString(start[1]), size: length(list[from:end[1]]) + 1}
			if one.description = list[from+len(start[0]) : end[0]]; list[end[2]:end[3]] == "builtin" {
				one.folder = "builtin"
			}
			entries = append(entries, one)
		}
	}
	if match := bareNames().FindStringSubmatch(list[max(strings.LastIndex(list, "</skill>"), 0):]); match != nil {
		for name := range strings.SplitSeq(match[1], ", ") {
			entries = append(entries, entry{name: html.UnescapeString(name)})
		}
	}
	return entries
}
