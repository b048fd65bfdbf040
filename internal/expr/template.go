package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Template is a YAML or JSON tree whose strings may hold ${CEL}. A string that is exactly one
// expression keeps the type of its value. It is safe for concurrent use, and a nil Template is null.
type Template struct {
	kind     templateKind
	at       problem.Position
	constant any
	keys     []string    // of a map
	children []*Template // of a map or a list
	exprs    []*Expr
	literals []string // around exprs, in text
	problems problem.List
}

type templateKind uint8

const (
	constantKind templateKind = iota
	expressionKind
	textKind
	listKind
	mapKind
	brokenKind
)

// Reference is a path that a template reads, and where it is written.
type Reference struct {
	Path []string
	At   problem.Position
}

// CompileTemplate compiles a tree whose expressions may use the given names. A missing path is an
// error at evaluation unless optional, which may be nil, says that it may be absent; then it is null.
// Even with problems the template is returned, so that its other references can be checked.
func CompileTemplate(node *document.Node, names []string, optional func(path []string) bool) (*Template, problem.List) {
	if node == nil {
		return nil, nil
	}
	c := templateCompiler{names: names, optional: optional}
	template := c.compile(node)
	return template, c.problems
}

type templateCompiler struct {
	names    []string
	optional func(path []string) bool
	problems problem.List
}

func (c *templateCompiler) compile(node *document.Node) *Template {
	t := &Template{at: node.At}
	switch node.Kind {
	case document.Map:
		t.kind = mapKind
		for _, field := range node.Fields {
			t.keys, t.children = append(t.keys, field.Key), append(t.children, c.compile(field.Value))
		}
	case document.List:
		t.kind = listKind
		for _, item := range node.Items {
			t.children = append(t.children, c.compile(item))
		}
	case document.String:
		c.compileString(t, node.Text)
	default:
		var err error
		t.constant, err = jsonvalue.Decode(node.JSON())
		t.problems.Add(t.at, err)
	}
	if len(t.problems) > 0 {
		t.kind, c.problems = brokenKind, append(c.problems, t.problems...)
	}
	return t
}

func (c *templateCompiler) compileString(t *Template, text string) {
	literals, sources, err := scan(text)
	if err != nil {
		t.problems.Add(t.at, err)
		return
	}
	for _, source := range sources {
		e, err := Compile(source, c.names)
		if err != nil {
			t.problems.Addf(t.at, "${%s}: %v", phrase.OneLine(source), err)
			continue
		}
		e.optional = c.optional
		t.exprs = append(t.exprs, e)
	}
	switch {
	case len(sources) == 0:
		t.constant = literals[0]
	case slices.Equal(literals, []string{"", ""}):
		t.kind = expressionKind
	default:
		t.kind, t.literals = textKind, literals
	}
}

// Eval returns the value of the template, which may share structure with the scope's values.
// Values are never scanned for further expressions.
func (t *Template) Eval(scope Scope) (any, error) { return t.EvalEscaped(scope, nil) }

// EvalEscaped is Eval with each interpolated value passed through escape. So is a string that a lone
// ${...} gives, or it could choose a whole URL. The reference has no Path unless the expression is
// one plain path, because a computed value may mix trusted and untrusted parts.
func (t *Template) EvalEscaped(scope Scope, escape func(ref Reference, text string) string) (_ any, err error) {
	if t == nil {
		return nil, nil
	}
	switch t.kind {
	case constantKind:
		return t.constant, nil
	case expressionKind:
		value, err := t.exprs[0].Eval(scope)
		if text, ok := value.(string); ok && escape != nil {
			return escape(Reference{Path: t.exprs[0].plain, At: t.at}, text), nil
		}
		return value, err
	case textKind:
		return t.interpolate(scope, escape)
	case listKind:
		list := make([]any, len(t.children))
		for i, child := range t.children {
			if list[i], err = child.EvalEscaped(scope, escape); err != nil {
				return nil, err
			}
		}
		return list, nil
	case mapKind:
		object := make(map[string]any, len(t.children))
		for i, child := range t.children {
			if object[t.keys[i]], err = child.EvalEscaped(scope, escape); err != nil {
				return nil, err
			}
		}
		return object, nil
	default:
		return nil, t.problems
	}
}

func (t *Template) interpolate(scope Scope, escape func(Reference, string) string) (any, error) {
	pieces := append(make([]string, 0, 16), t.literals[0])
	for i, e := range t.exprs {
		value, err := e.Eval(scope)
		if err != nil {
			return nil, err
		}
		if value == nil {
			return nil, fmt.Errorf("${%s} is null, and cannot be put into text", phrase.OneLine(e.source))
		}
		text := jsonvalue.Text(value)
		if escape != nil {
			text = escape(Reference{Path: e.plain, At: t.at}, text)
		}
		pieces = append(pieces, text, t.literals[i+1])
	}
	return strings.Join(pieces, ""), nil
}

// References returns the paths of every expression in the template, in the order written.
func (t *Template) References() []Reference {
	if t == nil {
		return nil
	}
	var references []Reference
	for _, e := range t.exprs {
		for _, path := range e.paths {
			references = append(references, Reference{Path: path, At: t.at})
		}
	}
	for _, child := range t.children {
		references = append(references, child.References()...)
	}
	return references
}

// Field returns the template under a key of a map template, or nil.
func (t *Template) Field(key string) *Template {
	if t == nil {
		return nil
	}
	if i := slices.Index(t.keys, key); i >= 0 {
		return t.children[i]
	}
	return nil
}

// Path returns the path when the whole template is one plain reference, or nil.
func (t *Template) Path() []string {
	if t == nil || t.kind != expressionKind {
		return nil
	}
	return t.exprs[0].plain
}

// Type returns JSON Schema's name for the type of the value when the text alone tells it, or "".
func (t *Template) Type() string {
	if t == nil {
		return ""
	}
	switch t.kind {
	case constantKind:
		return jsonvalue.TypeOf(t.constant)
	case textKind:
		return "string"
	case listKind:
		return "array"
	case mapKind:
		return "object"
	default:
		return ""
	}
}
