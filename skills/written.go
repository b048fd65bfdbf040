package skills

import (
	"bytes"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Written is one definition of a skill as its file has it, so that a remark on it can name the line.
type Written struct {
	Node *document.Node
	// The rest is of a Markdown file, whose Node is the front matter.
	Markdown  bool
	Body      []byte
	BodyAt    problem.Position
	BodyLines int
	Unquoted  problem.Position // the first line that YAML cannot read as prose without quotes, if any
}

func (f frontMatter) written() Written {
	written := Written{Node: f.fields, Markdown: true, Body: f.body}
	written.BodyAt = problem.Position{Path: f.start.Path, Line: f.start.Line + len(f.lines) + 1}
	if body := bytes.TrimSpace(f.body); len(body) > 0 {
		written.BodyLines = 1 + bytes.Count(body, []byte("\n"))
	}
	if f.repaired {
		for i, line := range quoteProse(f.lines) {
			if line != f.lines[i] {
				written.Unquoted = problem.Position{Path: f.start.Path, Line: f.start.Line + i}
				break
			}
		}
	}
	return written
}

// Field returns the first definition of any of the keys. Its value is nil, and its place the skill's, if there is none.
func (s *Skill) Field(keys ...string) document.Field {
	for _, written := range s.Written {
		for _, key := range keys {
			if i := slices.IndexFunc(written.Node.Fields, func(f document.Field) bool { return strings.EqualFold(f.Key, key) && given(f.Value) != nil }); i >= 0 {
				return written.Node.Fields[i]
			}
		}
	}
	return document.Field{At: s.Source}
}

// WrittenSchemas returns the skill's schemas with their lines. Either may be nil.
func (s *Skill) WrittenSchemas() (input, output *document.Node) {
	find := func(parameters string, keys ...string) *document.Node {
		field := s.Field(append(keys, parameters)...)
		if strings.EqualFold(field.Key, parameters) {
			return new(reading).objectSchema(field.Value, parameters) // its mistakes were reported on loading
		}
		return field.Value
	}
	if s.InputSchema != nil {
		input = find("inputs", "input_schema", "inputSchema", "parameters")
	}
	if s.Manifest != nil && s.Manifest.OutputSchema != nil {
		output = find("outputs", "output_schema", "outputSchema")
	}
	return input, output
}
