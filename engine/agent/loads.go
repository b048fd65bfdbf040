package agent

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills"
)

var (
	loaderName = lazy.Regexp(`(?i)^(?:(?:activate|load|use|read|get|open|invoke|run)_?)?skill$`)
	separators = lazy.Regexp(`[^\pL\pN]+`)
	// Claude Code answers /NAME, and Codex $NAME, by putting the skill into the request. These are their marks, in JSON.
	invocation = lazy.Regexp(`<command-name>/([^<\s]+)</command-name>|<skill>\\n<name>([^<]+)</name>\\n<path>`)
)

// Loads tells which of an agent's tool calls choose a skill.
type Loads struct {
	// ToolsAreSkills is set for an agent that may offer each skill as a tool. A host's own tools are never skills.
	ToolsAreSkills bool
	// Each of these gives a skill's name. The first two are for the names as written and as agents respell them.
	byName, bySpelling, byFolder map[string]string
}

// NewLoads learns every way in which an agent may spell the skills' names.
func NewLoads(listings []skills.Listing) Loads {
	l := Loads{byName: map[string]string{}, bySpelling: map[string]string{}, byFolder: map[string]string{}}
	for _, listing := range listings {
		short := spelling(strings.TrimPrefix(listing.Name, listing.Prefix+":"))
		l.bySpelling[short] = cmp.Or(l.bySpelling[short], listing.Name)
	}
	for _, listing := range listings {
		l.byName[listing.Name], l.bySpelling[spelling(listing.Name)] = listing.Name, listing.Name
	}
	return l
}

// LearnFolders adds the folders that the skills are installed in, which need not have their names.
func (l Loads) LearnFolders(installed []Skill) {
	for _, skill := range installed {
		folder := filepath.ToSlash(skill.Folder())
		if skill.Plugin != "" {
			l.byFolder[folderName(skill.Plugin)+"/skills/"+folder] = skill.Name
			l.byFolder[skill.Plugin+":"+folder] = skill.Name
		}
		if skill.Plugin == "" || l.byFolder[folder] == "" {
			l.byFolder[folder] = skill.Name
		}
	}
}

func spelling(name string) string {
	return cmp.Or(separators().ReplaceAllString(strings.ToLower(name), ""), name)
}

// Load is the choice of one skill.
type Load struct {
	route.Call
	// Known is false for a name that is not the project's, such as that of a host's built-in skill.
	Known bool
}

func (l Loads) find(name string) string {
	return cmp.Or(l.byName[name], l.byFolder[name], l.bySpelling[spelling(name)])
}

func (l Loads) named(name string) Load {
	known := l.find(name)
	return Load{route.Call{Skill: cmp.Or(known, name)}, known != ""}
}

// Of returns the skills that a call chooses.
func (l Loads) Of(call transcript.ToolCall) (chosen []Load) {
	if l.ToolsAreSkills {
		// MCP tools carry their server's name, and a handoff is a call too.
		bare := path.Base(strings.ReplaceAll(strings.TrimPrefix(call.Name, "transfer_to_"), "__", "/"))
		if name := cmp.Or(l.find(call.Name), l.find(bare)); name != "" {
			return []Load{{route.Call{Skill: name, Arguments: call.Arguments}, true}}
		}
	}
	if loaderName().MatchString(call.Name) {
		given := gjson.Parse(call.Arguments)
		name := cmp.Or(given.Get("skill").Str, given.Get("name").Str, given.Get("skill_name").Str, given.Get("*").String())
		return []Load{l.named(name)}
	}
	for _, folder := range skillFoldersRead(call) {
		if load, isSkill := l.inFolder(folder); isSkill && !slices.Contains(chosen, load) {
			chosen = append(chosen, load)
		}
	}
	return chosen
}

// inFolder finds a skill by the longest end of a path that is known, which keeps namesakes apart.
func (l Loads) inFolder(folder string) (load Load, isSkill bool) {
	steps := strings.Split(folder, "/")
	for i := range steps {
		if name := l.byFolder[strings.Join(steps[i:], "/")]; name != "" {
			return l.named(name), true
		}
	}
	load = l.named(path.Base(folder))
	return load, load.Known || holdsSkills().MatchString(path.Base(path.Dir(folder)))
}

// Invoked returns the skills that a host loaded by itself because the prompt called them, given its first request.
func (l Loads) Invoked(opening []byte) (chosen []Load) {
	for _, match := range invocation().FindAllSubmatch(opening, -1) {
		if load := l.named(string(match[1]) + string(match[2])); load.Known {
			chosen = append(chosen, load)
		}
	}
	return chosen
}
