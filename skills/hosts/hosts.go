// Package hosts is the table of coding agents that load SKILL.md files: where each looks, what it reads,
// what it skips, and how much room it gives its list. docs/hosts.md gives the source of each fact.
package hosts

import "slices"

// Name identifies a host in flags, project files and records.
type Name string

// The hosts.
const (
	ClaudeCode Name = "claude-code"
	Codex      Name = "codex"
	GeminiCLI  Name = "gemini-cli"
	OpenCode   Name = "opencode"
	Copilot    Name = "copilot"
)

// Host is one row of the table.
type Host struct {
	Name  Name
	Title string
	// Folders are the folders of a project in which it looks for skills/NAME/SKILL.md.
	Folders []string

	ReadsWhenToUse bool
	// DescribesByBody is true of a host that shows the first line of the body when there is no description.
	// The others skip such a file.
	DescribesByBody bool
	Switches        []Switch

	Depth           int // how many folders below skills/ a SKILL.md may lie; 0 for any
	SkipsDotFolders bool
	NeedsName       bool
	// A longer name or description, in characters, makes it skip the file. 0 means no limit.
	LongestName, LongestDescription int

	List List
}

// Switch is a setting by which an author keeps a skill out of the model's list. Its text completes "because".
type Switch string

// The switches.
const (
	DisableModelInvocation Switch = "disable-model-invocation is true"
	Paths                  Switch = "paths holds it back until a matching file is in use"
	ImplicitInvocationOff  Switch = "agents/openai.yaml turns implicit invocation off"
	AutoinvokeOff          Switch = "its metadata turns opencode/autoinvoke off"
)

// All returns the table.
func All() []Host {
	return []Host{
		{
			Name: ClaudeCode, Title: "Claude Code", Folders: []string{".claude"},
			ReadsWhenToUse: true, DescribesByBody: true, Switches: []Switch{DisableModelInvocation, Paths},
			Depth: 1,
			List: List{
				Size: 30000, ContextPercent: 1, Largest: 30000, BuiltIn: 6200,
				Description: 1536, Markup: 5, Overflow: EveryName,
			},
		},
		{
			Name: Codex, Title: "Codex", Folders: []string{".agents", ".codex"},
			Switches: []Switch{ImplicitInvocationOff},
			Depth:    6, SkipsDotFolders: true, LongestName: 64,
			List: List{
				Size: 21760, InBytes: true, ContextPercent: 2,
				Description: 1024, Markup: 49, Overflow: Shorten, NamesByDefault: true,
			},
		},
		{
			Name: GeminiCLI, Title: "Gemini CLI", Folders: []string{".agents", ".gemini"},
			Depth: 1, SkipsDotFolders: true, NeedsName: true,
		},
		{
			Name: OpenCode, Title: "OpenCode", Folders: []string{".agents", ".claude", ".opencode"},
			Switches:  []Switch{AutoinvokeOff},
			NeedsName: true,
		},
		{
			Name: Copilot, Title: "Copilot", Folders: []string{".agents", ".claude", ".github"},
			Switches:  []Switch{DisableModelInvocation},
			NeedsName: true, LongestName: 64, LongestDescription: 1024,
			List: List{Size: 15000, Markup: 100, Overflow: Hide, BareNames: 5000},
		},
	}
}

// Find returns the host of that name.
func Find(name Name) (Host, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(h Host) bool { return h.Name == name }); i >= 0 {
		return all[i], true
	}
	return Host{}, false
}

// Reads reports whether the host looks for skills in a folder such as .claude.
func (h Host) Reads(folder string) bool { return slices.Contains(h.Folders, folder) }
