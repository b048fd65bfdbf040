package agent

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/skills"
)

var (
	loaderName = regexp.MustCompile(`(?i)^(?:(?:activate|load|use|read|get|open|invoke|run)_?)?skill$`)
	skillFile  = regexp.MustCompile(`([\w.:@-]+)[/\\]+SKILL\.md\b`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// Loads tells which of an agent's tool calls choose a skill.
type Loads struct {
	// ToolsAreSkills is set for an agent that may offer each skill as a tool. A host's own tools are never skills.
	ToolsAreSkills bool
	bySpelling     map[string]string
}

// NewLoads learns every way in which an agent may spell the skills' names.
func NewLoads(listings []skills.Listing) Loads {
	l := Loads{bySpelling: map[string]string{}}
	for _, listing := range listings {
		short := spelling(strings.TrimPrefix(listing.Name, listing.Prefix+":"))
		l.bySpelling[short] = cmp.Or(l.bySpelling[short], listing.Name)
	}
	for _, listing := range listings {
		l.bySpelling[spelling(listing.Name)] = listing.Name
	}
	return l
}

func spelling(name string) string {
	return cmp.Or(separators.ReplaceAllString(strings.ToLower(name), ""), name)
}

// Load is the choice of one skill.
type Load struct {
	route.Call
	// Known is false for a name that is not the project's, such as that of a host's built-in skill.
	Known bool
}

// Of returns the skills that a call chooses.
func (l Loads) Of(call transcript.ToolCall) (chosen []Load) {
	find := func(name string) string { return l.bySpelling[spelling(name)] }
	if l.ToolsAreSkills {
		// MCP tools carry their server's name, and a handoff is a call too.
		bare := path.Base(strings.ReplaceAll(strings.TrimPrefix(call.Name, "transfer_to_"), "__", "/"))
		if name := cmp.Or(find(call.Name), find(bare)); name != "" {
			return []Load{{route.Call{Skill: name, Arguments: call.Arguments}, true}}
		}
	}
	var names []string
	if loaderName.MatchString(call.Name) {
		arguments := gjson.Parse(call.Arguments)
		names = append(names, cmp.Or(arguments.Get("skill").Str, arguments.Get("name").Str, arguments.Get("skill_name").Str, arguments.Get("*").String()))
	} else {
		for _, match := range skillFile.FindAllStringSubmatch(call.Arguments, -1) {
			names = append(names, match[1])
		}
	}
	for _, name := range names {
		chosen = append(chosen, Load{route.Call{Skill: cmp.Or(find(name), name)}, find(name) != ""})
	}
	return chosen
}
