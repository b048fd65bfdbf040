package skills

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// FromTools reads the tools of a live server's tools/list result, unaltered but for a prefix on their
// names. Their schemas are compiled, since these tools are executed. at is where the server is declared.
func FromTools(tools []json.RawMessage, at problem.Position, prefix string) ([]*Skill, problem.List) {
	var r reading
	for _, tool := range tools {
		var line bytes.Buffer // so that every part of it is on the server's line
		err := json.Compact(&line, tool)
		var node *document.Node
		if err == nil {
			node, err = document.ParseJSON(line.Bytes(), at)
		}
		if r.problems.Add(at, err); err == nil {
			r.readTool(node)
		}
	}
	found := make([]*Skill, len(r.definitions))
	for i, defined := range r.definitions {
		skill := defined.Skill
		skill.Name, skill.Manifest = prefix+skill.Name, cmp.Or(skill.Manifest, &Manifest{Source: at})
		manifest := skill.Manifest
		manifest.Live, manifest.Digest = true, defined.content
		manifest.Input, manifest.Output = skill.enforce("inputSchema", skill.InputSchema), skill.enforce("outputSchema", manifest.OutputSchema)
		found[i] = skill
	}
	return found, r.problems
}

// enforce compiles a schema that the user cannot correct. One that does not compile stops only its own tool, and only from executing.
func (s *Skill) enforce(key string, raw json.RawMessage) *schema.Schema {
	if raw == nil {
		return nil
	}
	compiled, err := schema.Compile(raw)
	if err != nil {
		s.Manifest.unenforceable.Addf(s.Source, "%s can be routed to but not executed: its %s cannot be checked (%v); call the tool from a manifest with its own schemas", s.Name, key, err)
	}
	return compiled
}
