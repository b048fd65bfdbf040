package stub

import (
	"encoding/json"
	"maps"
	"slices"
)

// Skill is what the stubs cannot know of a skill from their own files.
type Skill struct {
	Name string `json:"name"`
	// Write makes the skill's requests effects, unless their route says otherwise.
	Write bool `json:"write,omitempty"`
	// Reply is the JSON body for a request of the skill that no declared route takes, such as an
	// encoded sample of its output schema. It is not a template. Nil leaves such a request a 404.
	Reply json.RawMessage `json:"reply,omitempty"`
	// Description and InputSchema, both optional, are shown by the MCP server's tools/list.
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
}

// With returns a copy of the stubs that also knows these skills.
func (s *Stubs) With(skills ...Skill) *Stubs {
	known := *s
	known.skills = make(map[string]Skill, len(s.skills)+len(skills))
	maps.Copy(known.skills, s.skills)
	for _, skill := range skills {
		if skill.Name != "" {
			known.skills[skill.Name] = skill
		}
	}
	return &known
}

// File returns the stubs, with all that With supplied, as one JSON file that Load reads.
// It leaves the faults out, since they belong to the proxy in front of whatever serves the file.
func (s *Stubs) File() ([]byte, error) {
	file := struct {
		Routes []json.RawMessage `json:"routes,omitempty"`
		Model  []json.RawMessage `json:"model,omitempty"`
		Skills []Skill           `json:"skills"`
	}{Model: s.written[""], Skills: []Skill{}}
	for _, r := range s.routes {
		file.Routes = append(file.Routes, r.written)
	}
	for _, name := range slices.Sorted(maps.Keys(s.skills)) {
		file.Skills = append(file.Skills, s.skills[name])
	}
	return json.MarshalIndent(file, "", " ")
}
