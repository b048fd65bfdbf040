package executor

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/skills"
)

// Kind is a way of carrying out a skill, named by its key in a manifest.
type Kind string

// The kinds of executor.
const (
	HTTP      Kind = "http"
	Command   Kind = "command"
	Python    Kind = "python"
	MCP       Kind = "mcp"
	Prompt    Kind = "model"
	Transform Kind = "transform"
	Workflow  Kind = "workflow"
	Function  Kind = "function"
)

// The names that templates may use.
const (
	inputName  = "input"
	varsName   = "vars"
	secretName = "secret"
	bodyName   = "body"
	statusName = "status"
)

// Spec is a skill's executor as its manifest declares it, checked and compiled.
type Spec struct {
	Kind     Kind
	Workflow string // the name, for Kind Workflow
	Function string // the name, for Kind Function
	// Instructions are the skill's PROMPT.md, body or description, for Kind Prompt with no prompt of its own.
	// For a program they are its PROMPT.md, if it has one: advice to a model that plans with it.
	Instructions string
	At           problem.Position

	skill         string
	unsupported   string // why no call can be made
	vars, secrets []string
	http          *httpSpec
	command       *commandSpec
	mcp           *mcpSpec
	prompt        *promptSpec
	transform     *expr.Template
}

// Vars returns the names of the variables that the executor reads, sorted.
func (s *Spec) Vars() []string { return slices.Clone(s.vars) }

// Backend is the same for two executors that call the same service: the start of the URL as it is written,
// or the MCP server. For any other it is the skill's name.
func (s *Spec) Backend() string {
	switch {
	case s.http != nil:
		return s.http.url.writtenBase
	case s.mcp != nil && s.mcp.inline != nil:
		return s.mcp.inline.identity
	case s.mcp != nil:
		return s.mcp.serverName
	default:
		return s.skill
	}
}

// IsProgram reports whether the executor starts a program for each call. It is safe on a nil spec.
func (s *Spec) IsProgram() bool { return s != nil && s.command != nil }

// TakesText reports whether the executor can use a request in words. It is safe on a nil spec.
func (s *Spec) TakesText() bool { return s != nil && s.prompt != nil && s.prompt.template == nil }

// ModelChoice returns the model or settings that a prompt skill asks for, or nil. It is safe on a nil spec.
func (s *Spec) ModelChoice() *ModelChoice {
	if s == nil || s.prompt == nil || s.prompt.choice.Name == "" && len(s.prompt.choice.Settings) == 0 {
		return nil
	}
	return &s.prompt.choice
}

// Confined reports whether the executor is a program that runs in the sandbox.
func (s *Spec) Confined() bool { return s.command != nil && s.command.confined }

// UsesNetwork reports whether the executor is a program that declares the network.
func (s *Spec) UsesNetwork() bool {
	return s.command != nil &&
		(s.command.access.anyNetwork || len(s.command.access.addresses)+len(s.command.access.hosts) > 0)
}

// WritesFiles reports whether the executor is a program that declares files which it writes.
func (s *Spec) WritesFiles() bool { return s.command != nil && len(s.command.access.write) > 0 }

// Mapping returns an HTTP executor's reply and error_when. Each is nil if it is not declared.
func (s *Spec) Mapping() (reply *expr.Template, errorWhen *expr.Expr) {
	if s.http == nil {
		return nil, nil
	}
	return s.http.reply, s.http.errorWhen
}

// Secrets returns the names of the secrets that the executor reads, sorted.
func (s *Spec) Secrets() []string { return slices.Clone(s.secrets) }

// Parse reads a skill's executor. The spec is nil if the skill declares none, or if there are problems.
func Parse(skill *skills.Skill) (*Spec, problem.List) {
	if skill.Manifest == nil {
		return nil, nil
	}
	p := parser{skill: skill, input: schema.ShapeOf(skill.InputSchema), spec: &Spec{At: skill.Manifest.Source, skill: skill.Name}}
	p.spec.unsupported = skill.Manifest.Unsupported
	if test := skill.Manifest.OwnTest; test != nil {
		p.ownTest(test)
	} else if node := skill.Manifest.Executor; node != nil {
		p.executor(node)
	} else {
		p.implied()
	}
	if p.spec.command != nil {
		p.spec.Instructions = p.promptFile()
	}
	if len(p.problems) > 0 || p.spec.Kind == "" {
		return nil, p.problems
	}
	p.spec.vars = slices.Compact(slices.Sorted(slices.Values(p.spec.vars)))
	p.spec.secrets = slices.Compact(slices.Sorted(slices.Values(p.spec.secrets)))
	return p.spec, nil
}

type parser struct {
	skill    *skills.Skill
	input    *schema.Shape
	spec     *Spec
	problems problem.List
}

func (p *parser) executor(node *document.Node) {
	var written struct {
		HTTP      *document.Node `json:"http"`
		Command   *document.Node `json:"command"`
		Python    *document.Node `json:"python"`
		MCP       *document.Node `json:"mcp"`
		Model     *document.Node `json:"model"`
		Transform *document.Node `json:"transform"`
		Workflow  string         `json:"workflow"`
		Function  string         `json:"function"`
	}
	if !p.decode(node, &written) {
		return
	}
	if len(node.Fields) != 1 {
		p.problems.Addf(node.At, "executor needs exactly one of http, command, python, mcp, model, transform, workflow and function")
		return
	}
	chosen := node.Fields[0]
	p.spec.Kind, p.spec.At = Kind(strings.ToLower(chosen.Key)), chosen.At
	switch {
	case written.HTTP != nil:
		p.spec.http = p.http(written.HTTP)
	case written.Command != nil:
		p.spec.command = p.command(written.Command)
	case written.Python != nil:
		p.spec.command = p.python(written.Python)
	case written.MCP != nil:
		p.spec.mcp = p.mcp(written.MCP)
	case written.Model != nil:
		p.spec.prompt = p.prompt(written.Model)
	case chosen.Value.Kind == document.Null, written.Transform == nil && chosen.Value.Text == "":
		p.problems.Addf(chosen.At, "%s is empty", chosen.Key)
	default:
		p.spec.transform = p.template(written.Transform, inputName)
		p.spec.Workflow, p.spec.Function = written.Workflow, written.Function
	}
}

func (p *parser) decode(node *document.Node, out any) (ok bool) {
	problems := document.Decode(node, out)
	p.problems = append(p.problems, problems...)
	return len(problems) == 0
}

// template compiles a node, which may be nil, and checks what it reads.
func (p *parser) template(node *document.Node, names ...string) *expr.Template {
	template, problems := expr.CompileTemplate(node, names, p.mayBeAbsent)
	p.problems = append(p.problems, problems...)
	for _, reference := range template.References() {
		p.reference(reference.Path, reference.At)
	}
	return template
}

// mayBeAbsent holds for a declared input field: its absence is the caller's choice, not a typo.
func (p *parser) mayBeAbsent(path []string) bool {
	if path[0] != inputName {
		return false
	}
	shape, _ := p.input.At(path[1:]) // reference reports the error
	return shape != nil
}

func (p *parser) reference(path []string, at problem.Position) {
	switch root := path[0]; {
	case root == inputName:
		if _, err := p.input.At(path[1:]); err != nil {
			p.problems.Addf(at, "%s: %v", jsonvalue.PathText(path), err)
		}
	case root != varsName && root != secretName:
	case len(path) != 2:
		p.problems.Addf(at, "%s must be followed by one name, as in %s.NAME", root, root)
	case root == varsName:
		p.spec.vars = append(p.spec.vars, path[1])
	default:
		p.spec.secrets = append(p.spec.secrets, path[1])
	}
}

// reads reports whether a template uses a name.
func reads(template *expr.Template, name string) bool {
	return slices.ContainsFunc(template.References(), func(r expr.Reference) bool { return r.Path[0] == name })
}

func scopeOf(values map[string]any) expr.Scope {
	return func(name string) (any, bool) {
		value, ok := values[name]
		return value, ok
	}
}
