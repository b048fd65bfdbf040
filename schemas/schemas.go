// Package schemas holds JSON Schemas of users' files, for editors. The loaders never read them; specs
// keep the two in step. Every key is one line of definitions.json, to which each KIND.schema.json refers.
package schemas

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

//go:embed *.json
var files embed.FS

const sharedFile = "definitions.json"

var reference = lazy.Regexp(`"#/definitions/(\w+)"`)

// Kinds lists the kinds of file that have a schema.
func Kinds() []string { return []string{"cases", "manifest", "project", "stubs", "workflow"} }

// Of returns a kind's schema as one document, with the definitions that it needs.
func Of(kind string) ([]byte, error) {
	if !slices.Contains(Kinds(), kind) {
		return nil, fmt.Errorf("unknown kind of file %q%s", kind, problem.Suggest(kind, Kinds()))
	}
	var root map[string]any
	if err := read(kind+".schema.json", &root); err != nil {
		return nil, err
	}
	var shared struct {
		Definitions map[string]json.RawMessage `json:"definitions"`
	}
	if err := read(sharedFile, &shared); err != nil {
		return nil, err
	}
	needed := map[string]json.RawMessage{}
	for queue := []string{kind}; len(queue) > 0; queue = queue[1:] {
		if _, seen := needed[queue[0]]; seen {
			continue
		}
		needed[queue[0]] = shared.Definitions[queue[0]]
		for _, match := range reference().FindAllSubmatch(needed[queue[0]], -1) {
			queue = append(queue, string(match[1]))
		}
	}
	root["definitions"] = needed
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

// read decodes a file, with its references to the shared file made local.
func read(name string, out any) error {
	text, err := files.ReadFile(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(bytes.ReplaceAll(text, []byte(`"`+sharedFile+"#"), []byte(`"#`)), out)
}
