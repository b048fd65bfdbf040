// Package expr evaluates CEL expressions and ${...} templates over the values of package jsonvalue.
// It makes CEL fit JSON and safe to run: there is one kind of number, maps iterate in key order,
// cost is limited, and a missing field is an error that names its path.
package expr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// Scope gives the value of a name. It is asked only for names that evaluation reaches.
type Scope func(name string) (value any, ok bool)

// Expr is a compiled expression. It is safe for concurrent use.
type Expr struct {
	source   string
	paths    [][]string
	literals []any
	compared []Comparison
	optional func(path []string) bool

	plain     []string    // set when the whole is one path, which needs no program
	program   cel.Program // reads each path through a variable named after its place in variables
	variables [][]string
}

// Compile compiles an expression that may use the given names. Its error is one line.
func Compile(source string, names []string) (*Expr, error) {
	trimmed := strings.TrimSpace(source)
	if trimmed == "" {
		return nil, errors.New("empty expression")
	}
	if path := plainPath(trimmed); path != nil && slices.Contains(names, path[0]) {
		return &Expr{source: source, plain: path, paths: [][]string{path}}, nil
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(trimmed)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, syntaxError(first.Message, first.Location.Column())
	}
	rewritten, err := rewrite(parsed.NativeRep(), env.functions, names)
	if err != nil {
		return nil, err
	}
	e := &Expr{source: source, paths: rewritten.paths, literals: rewritten.literals, variables: rewritten.variables}
	e.compared = rewritten.compared
	if rewritten.isPlain {
		e.plain = e.paths[0]
		return e, nil
	}
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize)}
	if rewritten.needsLimit {
		options = append(options, cel.CostTracking(callCost{}), cel.CostLimit(costLimit))
	}
	if e.program, err = env.Program(parsed, options...); err != nil {
		return nil, errors.New(phrase.OneLine(err.Error()))
	}
	return e, nil
}

func syntaxError(message string, column int) error {
	// The parser's list of every token that could come next helps nobody.
	message, _, _ = strings.Cut(strings.TrimPrefix(message, "Syntax error: "), " expecting {")
	message = strings.Replace(message, "mismatched input '<EOF>'", "unexpected end", 1)
	return fmt.Errorf("bad syntax at column %d: %s", max(column, 0)+1, phrase.OneLine(message))
}

// Eval returns the value of the expression, which may share structure with the scope's values.
func (e *Expr) Eval(scope Scope) (any, error) {
	if e.plain != nil {
		return resolve(scope, e.plain, e.optional)
	}
	result, _, err := e.program.Eval(&activation{expr: e, scope: scope})
	if err != nil {
		return nil, e.explain(err)
	}
	value, err := toJSON(result)
	if err != nil {
		return nil, e.explain(err)
	}
	return value, nil
}

// Bool evaluates a condition. Any value but true or false is an error.
func (e *Expr) Bool(scope Scope) (bool, error) {
	value, err := e.Eval(scope)
	if err != nil {
		return false, err
	}
	truth, ok := value.(bool)
	if !ok {
		return false, e.explain(fmt.Errorf("want true or false, got %s", jsonvalue.TypeOf(value)))
	}
	return truth, nil
}

// Paths returns the longest static paths that the expression selects, tests with has() or reads
// with .?, once each and in the order written. A list index is its decimal digits.
func (e *Expr) Paths() [][]string { return e.paths }

// Literals returns the constants in the expression, but for the keys and indexes of its paths.
func (e *Expr) Literals() []any { return e.literals }

// String returns the source.
func (e *Expr) String() string { return e.source }

func (e *Expr) explain(err error) error {
	if missing, ok := errors.AsType[missingError](err); ok {
		return missing
	}
	if _, ok := errors.AsType[interpreter.EvalCancelledError](err); ok {
		err = errTooCostly
	}
	return fmt.Errorf("%s: %w", phrase.OneLine(e.source), err)
}

// variablePrefix starts the variables that stand for paths. No source can spell it.
const variablePrefix = "$"

// activation gives CEL the values of those variables.
type activation struct {
	expr  *Expr
	scope Scope
}

func (a *activation) ResolveName(name string) (any, bool) {
	digits, ok := strings.CutPrefix(name, variablePrefix)
	if !ok {
		return nil, false
	}
	position, err := strconv.Atoi(digits)
	if err != nil {
		return nil, false
	}
	value, err := resolve(a.scope, a.expr.variables[position], a.expr.optional)
	if err != nil {
		return types.WrapErr(err), true
	}
	return adapter{}.NativeToValue(value), true
}

func (*activation) Parent() interpreter.Activation { return nil }

// CompileCondition is Compile for a condition, which may be written bare or inside ${...}.
func CompileCondition(source string, names []string) (*Expr, error) {
	source = strings.TrimSpace(source)
	if inner, wrapped := strings.CutPrefix(source, "${"); wrapped {
		source = strings.TrimSuffix(inner, "}")
	}
	return Compile(source, names)
}
