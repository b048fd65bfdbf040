package skills

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
)

// toolsOf returns the tools of an OpenAI or MCP file, whatever they are wrapped in, or nil.
func toolsOf(root *document.Node) *document.Node {
	for _, tools := range []*document.Node{root.Get("result").Get("tools"), root.Get("tools"), root.Get("functions"), root} {
		if isList(tools) {
			return tools
		}
	}
	if isMap(root.Get("function")) || root.Get("name") != nil && hasAny(root, "parameters", "inputSchema") && !hasManifestKeys(root) {
		return &document.Node{Kind: document.List, At: root.At, Items: []*document.Node{root}}
	}
	return nil
}

// isTool tells a tool from anything else that has a name.
func isTool(node *document.Node) bool {
	kind := node.Get("type")
	return isMap(node.Get("function")) || kind != nil && kind.Text == "function" ||
		node.Get("name") != nil && slices.ContainsFunc([]string{"parameters", "inputSchema", "input_schema"},
			func(key string) bool { return isMap(node.Get(key)) })
}

func (r *reading) readTools(root *document.Node) {
	tools := toolsOf(root)
	if cursor := given(cmp.Or(root.Get("result"), root).Get("nextCursor")); cursor != nil && cursor.Text != "" {
		r.warnings.Addf(cursor.At, "this is one page of the server's tools; the pages after nextCursor are not in this file")
	}
	functions := 0
	for _, tool := range tools.Items {
		kind := tool.Get("type")
		switch {
		case tool.Kind != document.Map:
			r.problems.Addf(tool.At, "a tool must be a map with a name, not %s", tool.Kind)
		case kind != nil && !isTool(tool):
			r.warnings.Addf(kind.At, "a tool of type %q is skipped; only functions are skills", kind.Text)
			continue
		default:
			r.readTool(tool)
		}
		functions++
	}
	if functions == 0 {
		r.problems.Addf(tools.At, "this file lists no function tools")
	}
}

// readTool changes nothing that a model would see, and compiles no schema: the provider is the judge of those.
func (r *reading) readTool(tool *document.Node) {
	function := tool
	if isMap(tool.Get("function")) {
		function = tool.Get("function")
	}
	var written struct {
		Name        string       `json:"name"`
		Description string       `json:"description"`
		Strict      *bool        `json:"strict"`
		Annotations *Annotations `json:"annotations"`
	}
	r.decodeLenient(function, &written)
	r.warnOfMisspeltKeys(function, "description", "parameters")
	skill := &Skill{Source: tool.At, Listing: Listing{Name: written.Name, Description: written.Description, Strict: written.Strict}}
	for _, key := range []string{"parameters", "inputSchema", "input_schema"} {
		if skill.InputSchema == nil {
			skill.InputSchema = r.rawSchema(function.Get(key), key)
		}
	}
	defined := definition{Skill: skill, format: toolsFormat}
	if hasAny(function, "inputSchema", "outputSchema", "annotations") {
		skill.Manifest = &Manifest{
			Source:       tool.At,
			OutputSchema: r.rawSchema(function.Get("outputSchema"), "outputSchema"),
			Runtime:      Runtime{RetryPolicy: NoAutoRetry}, // a hint is not a promise
			Annotations:  written.Annotations,
		}
		defined.content = digest(function.JSON())
	}
	r.add(defined, function)
}
