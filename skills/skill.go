// Package skills reads every way of describing a skill into one type. It starts no process.
package skills

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// NoSkill is the answer "no skill fits". No skill may take this name.
const NoSkill = "no_skill"

// Listing is all that a router may know of a skill. Run records and baselines store it.
type Listing struct {
	Name        string          `json:"name"`
	Prefix      string          `json:"plugin,omitempty"` // the plugin's name, where Name starts with it
	Version     string          `json:"version,omitempty"`
	Description string          `json:"description"`              // with when_to_use, as hosts show it
	InputSchema json.RawMessage `json:"input_schema,omitempty"`   // compact, with keys in file order
	Strict      *bool           `json:"strict,omitempty"`         // of an imported OpenAI tool
	Examples    []string        `json:"examples,omitempty"`       // a language model is not shown these
	Keywords    []string        `json:"keywords,omitempty"`       // nor these
	Priority    int             `json:"priority_level,omitempty"` // nor this, which settles a near tie
	Hidden      bool            `json:"hidden,omitempty"`         // never offered to a router
	Routing     Routing         `json:"routing,omitzero"`
	// Hosts holds the view of each host that would show something else than this listing.
	Hosts map[hosts.Name]hosts.View `json:"hosts,omitempty"`
	// These two are filled in only where there are tiers.
	Patterns []string `json:"patterns,omitempty"` // of its triggers
	Steps    []string `json:"steps,omitempty"`    // the skills that a workflow may run, however deep
}

// TextBytes is the length of the text that a router learns the skill from.
func (l Listing) TextBytes() int {
	size := len(l.Name) + len(l.Description)
	for _, texts := range [][]string{l.Examples, l.Keywords} {
		for _, text := range texts {
			size += len(text)
		}
	}
	return size
}

// Hash identifies what routers see of the skill, so it ignores the version.
// It ignores the hosts' views too, which matter only under a host's preset.
func (l Listing) Hash() string {
	l.Version, l.Patterns, l.Steps, l.Hosts = "", nil, nil, nil
	encoded, _ := json.Marshal(l) // the schema was checked when it was read
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:6])
}

// Skill is a capability, as read from any format.
type Skill struct {
	Listing
	Source problem.Position
	Author string // of the manifest, or a SKILL.md's metadata.author
	Plugin string // the name of the plugin that ships it, or ""
	// PluginDir is the real path of that plugin's folder.
	PluginDir string
	// Copies are the folders of its other copies, such as those for other hosts. They are not tested.
	Copies []string
	// Dir is the folder that the skill owns. It is empty for an entry of a list.
	Dir string
	// Manifest says how the skill is carried out. It is nil for a skill that can only be routed to.
	Manifest *Manifest
	// NeedsDescription is set if its format does not load without one.
	NeedsDescription bool
	// Kept is set for a released version that was read from its copy. Home is then the folder that it came from.
	Kept bool
	Home string
	// KeptCode lists the shared code that was kept with it, from its folder. KeptFrom is where that folder was.
	KeptCode []string
	KeptFrom string
	// KeptLoose is the hash of the Go code that could not be kept with it.
	KeptLoose string
	// Written holds the definitions that make up the skill, the one that hosts show first. One that cannot be parsed is left out.
	Written []Written
	// HostCopies holds each SKILL.md of the skill, as hosts find it.
	HostCopies []HostCopy
}

// CaseDir is the folder in which the skill's own cases lie, or "".
func (s *Skill) CaseDir() string {
	if s.Kept {
		return s.Home
	}
	return s.Dir
}
