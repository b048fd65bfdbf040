package skills_test

import (
	"encoding/json"
	"testing"

	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/skills"
)

func FuzzFrontMatter(f *testing.F) {
	f.Add("---\nname: a\ndescription: Use when: asked\n  twice\nmetadata: {version: 1.10}\n---\nBody")
	f.Add("\ufeff---\r\nname: a\r\ndescription: >\r\n  b\r\nwhen_to_use: [c]\r\ndisable-model-invocation: true\r\n...\r\n")
	f.Fuzz(func(t *testing.T, text string) { loadsOrSaysWhere(t, "SKILL.md", text) })
}

func FuzzManifest(f *testing.F) {
	f.Add("name: a\ndescription: b\ninput_schema: {type: object, required: [c], properties: {c: {$ref: '#/$defs/d'}}, $defs: {d: {enum: [1]}}}\n" +
		"validation_rules: {business: [output.n > 0]}\nruntime: {timeout_seconds: 1}\ntriggers: {patterns: [^a]}\nexecutor: {function: f}")
	f.Add("{name: a, description: b, retryable: true, author: {name: c}, examples: [d], triggers: e, routing: {tags: [f]}}")
	f.Add("{name: a, description: b, inputs: {c: {type: int, default: '1'}}, outputs: {d: str}, execution: {entry: e.py}}")
	f.Add("skills: [{name: a, description: b, version: 1.0.0}, {name: a, description: c, version: 2.0.0}]")
	f.Add("tools: [{type: function, function: {name: a, parameters: {}}}, {name: b, inputSchema: {}, annotations: {readOnlyHint: true}}]")
	f.Fuzz(func(t *testing.T, text string) { loadsOrSaysWhere(t, "manifest.yaml", text) })
}

func loadsOrSaysWhere(t *testing.T, name, text string) {
	catalogue, err := skills.Load(fuzztest.File(t, name, text))
	if fuzztest.Located(t, err); err != nil {
		return
	}
	for _, skill := range catalogue.Skills {
		if _, err := json.Marshal(skill.Listing); err != nil || skill.Name == "" {
			t.Fatalf("%+v cannot be offered: %v", skill.Listing, err)
		}
	}
}
