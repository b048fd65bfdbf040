package skills

import (
	"cmp"
	"path/filepath"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// flatScript is the program that lies beside a flat manifest.
const flatScript = "execute.py"

func isFlatManifest(node *document.Node, dir string) bool {
	if isMap(node.Get("runtime")) {
		return false
	}
	return hasAny(node, "timeout_seconds", "retryable", "max_retries") || hasFlatScript(dir)
}

func hasFlatScript(dir string) bool { return dir != "" && exists(filepath.Join(dir, flatScript)) }

func (r *reading) flatManifest(node *document.Node, dir string) *Skill {
	skill := r.manifestSkill(node, r.foreignManifest(node))
	if hasFlatScript(dir) {
		skill.Manifest.Script = &Script{Language: "python", Entry: flatScript}
	}
	return skill
}

// foreignManifest reads another tool's manifest leniently, with the flat retry and timeout keys.
func (r *reading) foreignManifest(node *document.Node) nestedManifest {
	var written struct {
		nestedManifest
		// These shadow the fields whose shape differs from tool to tool.
		Author   *document.Node   `json:"author"`
		Examples []*document.Node `json:"examples"`
		Triggers *document.Node   `json:"triggers"`
		Runtime  *document.Node   `json:"runtime"`
		Routing  *document.Node   `json:"routing"`

		Timeout    Seconds     `json:"timeout_seconds"`
		Retryable  bool        `json:"retryable"`
		MaxRetries *retryCount `json:"max_retries"`
	}
	r.decodeLenient(node, &written)
	r.warnOfMisspeltKeys(node, "description", "version", "examples", "triggers", "priority_level", "input_schema", "output_schema",
		"validation_rules", "side_effects", "timeout_seconds", "retryable", "max_retries", "inputs", "outputs", "execution")

	nested := written.nestedManifest
	if !isMap(nested.Executor) {
		nested.Executor = nil
	}
	if written.Author != nil {
		nested.Author = cmp.Or(written.Author.Get("name"), written.Author).Text
	}
	for _, example := range written.Examples {
		if example.IsCollection() {
			r.warnings.Addf(example.At, "this example is not a request written as text, so it is not used for routing")
		}
		nested.Examples = append(nested.Examples, example.Text)
	}
	if isMap(written.Triggers) {
		r.decodeLenient(written.Triggers, &nested.Triggers)
	} else {
		r.decodeLenient(written.Triggers, &nested.Triggers.Keywords)
	}
	if isMap(written.Routing) {
		r.decodeLenient(written.Routing, &nested.Routing)
		r.warnOfMisspeltKeys(written.Routing, "tags", "visible_if", "weights", "look_alikes")
	}
	nested.Runtime.Timeout, nested.Runtime.MaxRetries = written.Timeout, written.MaxRetries
	if written.Retryable {
		nested.Runtime.RetryPolicy = SafeRetry
	}
	if isMap(written.Runtime) {
		r.decodeLenient(written.Runtime, &nested.Runtime)
	}
	for _, declared := range []*document.Node{nested.InputSchema, nested.OutputSchema} {
		if declared != nil {
			r.warnings = append(r.warnings, schema.Misspelt(declared)...)
		}
	}
	return nested
}
