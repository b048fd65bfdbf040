package skills

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func isSkillYAML(node *document.Node) bool {
	if hasAny(node, "input_schema", "output_schema") {
		return node.Get("execution") != nil
	}
	return hasAny(node, "inputs", "outputs", "execution") || stem(node.At.Path) == "skill" && !isMap(node.Get("runtime"))
}

func (r *reading) skillYAML(node *document.Node) *Skill {
	var written struct {
		Execution struct {
			Script
			Filesystem *document.Node `json:"allow_filesystem"` // shadows that of Script
			Timeout    Seconds        `json:"timeout"`
		} `json:"execution"`
	}
	r.decodeLenient(node, &written)
	nested := r.foreignManifest(node)
	nested.Runtime.Timeout = cmp.Or(written.Execution.Timeout, nested.Runtime.Timeout)
	nested.InputSchema = cmp.Or(r.objectSchema(given(node.Get("inputs")), "inputs"), nested.InputSchema)
	nested.OutputSchema = cmp.Or(r.objectSchema(given(node.Get("outputs")), "outputs"), nested.OutputSchema)
	skill := r.manifestSkill(node, nested)
	script := written.Execution.Script
	if allowed := written.Execution.Filesystem; allowed.IsCollection() || allowed != nil && strings.ContainsAny(allowed.Text, "/.~") {
		r.decodeLenient(allowed, &script.Folders)
		script.Folders = slices.DeleteFunc(script.Folders, func(folder string) bool { return strings.TrimSpace(folder) == "" })
	} else {
		r.decodeLenient(allowed, &script.AllowFilesystem)
	}
	if !reflect.ValueOf(script).IsZero() {
		skill.Manifest.Script = &script
	}
	return skill
}

// objectSchema turns a map of parameters into a JSON Schema whose nodes keep their lines.
func (r *reading) objectSchema(parameters *document.Node, key string) *document.Node {
	if parameters == nil {
		return nil
	}
	if parameters.Kind != document.Map {
		r.problems.Addf(parameters.At, "%s must be a map of names to their type, not %s", key, parameters.Kind)
		return nil
	}
	properties := &document.Node{Kind: document.Map, At: parameters.At}
	required := &document.Node{Kind: document.List, At: parameters.At}
	for _, parameter := range parameters.Fields {
		property, isRequired := r.propertySchema(parameter.Value)
		properties.Add(parameter.Key, property)
		if isRequired {
			required.Items = append(required.Items, document.NewText(parameter.Key, parameter.At))
		}
	}
	object := &document.Node{Kind: document.Map, At: parameters.At}
	object.Add("type", document.NewText("object", parameters.At))
	object.Add("properties", properties)
	if len(required.Items) > 0 {
		object.Add("required", required)
	}
	return object
}

func (r *reading) propertySchema(parameter *document.Node) (property *document.Node, required bool) {
	var written struct {
		Type     string `json:"type"`
		Required bool   `json:"required"`
	}
	if parameter.Kind == document.String {
		written.Type = parameter.Text // the short form, "content: string"
	} else {
		r.decodeLenient(parameter, &written)
		r.warnOfMisspeltKeys(parameter, "type", "description", "required", "default", "enum")
	}
	property = &document.Node{Kind: document.Map, At: parameter.At}
	name := r.schemaType(written.Type, cmp.Or(parameter.Get("type"), parameter).At)
	if name != "" {
		property.Add("type", document.NewText(name, parameter.At))
	}
	for _, key := range []string{"description", "default", "enum"} {
		if value := given(parameter.Get(key)); value != nil {
			if key == "default" {
				value = typedDefault(value, name)
			}
			property.Add(key, value)
		}
	}
	return property, written.Required
}

// typedDefault lets the declared type, not the quotes, decide whether 2000 is text or a number.
func typedDefault(value *document.Node, schemaType string) *document.Node {
	if value.IsCollection() {
		return value
	}
	switch schemaType {
	case "string":
		return document.NewText(value.Text, value.At)
	case "integer", "number", "boolean":
		if bare, err := document.ParseJSON([]byte(value.Text), value.At); err == nil && given(bare) != nil {
			return bare
		}
	}
	return value
}

// schemaType returns JSON Schema's name for a type, or "" where any value will do.
func (r *reading) schemaType(written string, at problem.Position) string {
	types := map[string]string{
		"string": "string", "str": "string", "integer": "integer", "int": "integer", "number": "number", "float": "number",
		"boolean": "boolean", "bool": "boolean", "array": "array", "list": "array", "object": "object", "dict": "object", "any": "",
	}
	outer, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(written)), "[") // list[str] is a list
	name, known := types[outer]
	if !known && written != "" {
		r.problems.Addf(at, "unknown type %q%s", written, problem.Suggest(written, slices.Sorted(maps.Keys(types))))
	}
	return name
}
