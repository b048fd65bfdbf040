package executor

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

const defaultTop = 20

// ModelChoice is what a prompt skill asks of the model that answers it.
type ModelChoice struct {
	Name string `json:"name"` // as --model takes it; empty for the task's own
	// Settings go over those that the project gives the model.
	Settings map[string]json.RawMessage `json:"settings"`
}

type promptSpec struct {
	choice    ModelChoice
	output    *schema.Shape
	template  *expr.Template // nil for the spec's Instructions
	top       int
	summarize []string
	schema    string // of the output; empty for none
	textField string // the output field that a plain reply fills; empty if the reply must be JSON
}

func (p *parser) prompt(node *document.Node) *promptSpec {
	written := struct {
		ModelChoice
		Prompt    *document.Node `json:"prompt"`
		Top       int            `json:"top"`
		Summarize []string       `json:"summarize"`
	}{Top: defaultTop}
	if p.decode(node, &written) && written.Top < 1 {
		p.problems.Addf(node.Get("top").At, "top must be at least 1, not %d", written.Top)
	}
	for _, field := range written.Summarize {
		p.reference([]string{inputName, field}, node.Get("summarize").At)
	}
	switch {
	case written.Prompt == nil:
		p.spec.Instructions = cmp.Or(p.promptFile(), p.body(), p.skill.Description)
	case written.Prompt.Kind != document.String:
		p.problems.Addf(written.Prompt.At, "prompt must be text, not %s", written.Prompt.Kind)
	}
	output := p.skill.Manifest.OutputSchema
	return &promptSpec{
		choice:    written.ModelChoice,
		output:    schema.ShapeOf(output),
		template:  p.template(written.Prompt, inputName),
		top:       written.Top,
		summarize: written.Summarize,
		schema:    string(output),
		textField: textField(schema.ShapeOf(output)),
	}
}

func (p *parser) promptFile() string {
	path := filepath.Join(p.skill.Dir, "PROMPT.md")
	if _, err := os.Stat(path); p.skill.Dir == "" || os.IsNotExist(err) {
		return ""
	}
	text, err := textfile.Read(path)
	p.problems.Add(p.spec.At, err)
	return strings.TrimSpace(string(text))
}

// body returns the instructions in the skill's SKILL.md, with the same line ends on every system.
func (p *parser) body() string {
	for _, written := range p.skill.Written {
		if written.Markdown {
			return strings.TrimSpace(strings.ReplaceAll(string(written.Body), "\r\n", "\n"))
		}
	}
	return ""
}

func textField(output *schema.Shape) string {
	if output == nil {
		return "text"
	}
	fields := output.Fields()
	if len(fields) != 1 {
		return ""
	}
	if only, _ := output.At(fields); !slices.Contains(only.Types(), "string") {
		return ""
	}
	return fields[0]
}
