package skills

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

const exampleRule = `output.order_count > 0 || output.avg_order_amount == 0`

// Contract checks what goes into a skill and what comes out. It is safe for concurrent use.
type Contract struct {
	// Input and Output are nil where there is no schema.
	Input, Output *schema.Shape

	inputSchema, outputSchema *schema.Schema
	inputRules, outputRules   []*expr.Expr
}

// Breach is a value that a contract refuses.
type Breach struct {
	OfRule  bool // rather than of a schema
	Message string
}

// NewContract compiles a skill's business rules. A skill whose rules have problems can be routed to, but not executed.
func NewContract(skill *Skill) (*Contract, problem.List) {
	c := &Contract{Input: schema.ShapeOf(skill.InputSchema)}
	manifest := skill.Manifest
	if manifest == nil {
		return c, nil
	}
	c.Output, c.inputSchema, c.outputSchema = schema.ShapeOf(manifest.OutputSchema), manifest.Input, manifest.Output
	problems := slices.Clone(manifest.unenforceable)
	for i, source := range manifest.BusinessRules {
		at := manifest.Source
		if i < len(manifest.ruleLines) {
			at = manifest.ruleLines[i]
		}
		rule, err := expr.Compile(source, []string{"input", "output"})
		if err != nil {
			problems.Addf(at, "business rule %q cannot be checked (%v); write it in CEL over input and output, such as %q", source, err, exampleRule)
			continue
		}
		readsOutput := false
		for _, path := range rule.Paths() {
			shape := c.Input
			if path[0] == "output" {
				shape, readsOutput = c.Output, true
			}
			if _, err := shape.At(path[1:]); err != nil {
				problems.Addf(at, "business rule: %s: %v", strings.Join(path, "."), err)
			}
		}
		if readsOutput {
			c.outputRules = append(c.outputRules, rule)
		} else {
			c.inputRules = append(c.inputRules, rule)
		}
	}
	return c, problems
}

// CheckInput returns a copy of the input with its defaults filled.
func (c *Contract) CheckInput(value any) (map[string]any, *Breach) {
	input, isObject := c.Input.Fill(value).(map[string]any)
	if !isObject {
		return nil, &Breach{Message: "the input must be an object, not " + jsonvalue.TypeOf(value)}
	}
	if breach := validate(c.inputSchema, c.Input, input); breach != nil {
		return nil, breach
	}
	return input, c.checkRules(c.inputRules, input, nil)
}

// CheckOutput returns a copy of the output that holds only its declared fields.
func (c *Contract) CheckOutput(input, value any) (any, *Breach) {
	output := c.Output.Fill(value)
	if breach := validate(c.outputSchema, c.Output, output); breach != nil {
		return nil, breach
	}
	c.Output.Prune(output)
	return output, c.checkRules(c.outputRules, input, output)
}

// OutputRules returns the business rules that read the output.
func (c *Contract) OutputRules() []*expr.Expr { return c.outputRules }

func validate(against *schema.Schema, shape *schema.Shape, value any) *Breach {
	if against == nil {
		return nil
	}
	if faults := against.ValidateDiscreetly(value, shape); len(faults) > 0 {
		return &Breach{Message: phrase.List(faults, 5)}
	}
	return nil
}

func (c *Contract) checkRules(rules []*expr.Expr, input, output any) *Breach {
	for _, rule := range rules {
		if holds, err := rule.Bool(scopeOf(input, output)); err != nil {
			return &Breach{OfRule: true, Message: fmt.Sprintf("the rule `%s` cannot be evaluated: %v", rule, err)}
		} else if !holds {
			return &Breach{OfRule: true, Message: fmt.Sprintf("the rule `%s` does not hold%s", rule, valuesRead(rule, c.Input.Mask(input), c.Output.Mask(output)))}
		}
	}
	return nil
}

func scopeOf(input, output any) expr.Scope {
	return func(name string) (any, bool) {
		if name == "input" {
			return input, true
		}
		return output, true
	}
}

// valuesRead shows the numbers and flags that a broken rule read. Text stays out: it may be long, or private.
func valuesRead(rule *expr.Expr, input, output any) string {
	var shown []string
	for _, path := range rule.Paths() {
		value, _ := scopeOf(input, output)(path[0])
		for _, key := range path[1:] {
			fields, _ := value.(map[string]any)
			value = fields[key]
		}
		if kind := jsonvalue.TypeOf(value); kind == "integer" || kind == "number" || kind == "boolean" {
			shown = append(shown, strings.Join(path, ".")+" is "+jsonvalue.Text(value))
		}
	}
	if slices.Sort(shown); len(shown) == 0 {
		return ""
	}
	return ": " + strings.Join(slices.Compact(shown), ", ")
}
