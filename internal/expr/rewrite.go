package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// rewritten is what rewrite learns about an expression.
type rewritten struct {
	paths      [][]string
	variables  [][]string
	literals   []any
	compared   []Comparison
	isPlain    bool // the whole is one path
	needsLimit bool // it loops or calls functions; operators alone cost no more than they read
}

// rewrite checks the names and functions of a parsed expression, and changes it in place: paths
// become variables, and operations on numbers go to this package's functions.
func rewrite(tree *ast.AST, functions map[string]*decls.FunctionDecl, names []string) (rewritten, error) {
	r := rewriter{factory: ast.NewExprFactory(), lastID: ast.MaxID(tree), functions: functions, names: names}
	r.isPlain = r.path(tree.Expr(), false) != nil
	r.visit(tree.Expr())
	return r.rewritten, r.err
}

type rewriter struct {
	rewritten
	factory   ast.ExprFactory
	lastID    int64
	functions map[string]*decls.FunctionDecl
	names     []string
	locals    []string // of the enclosing loops and bindings
	err       error    // the first
}

func (r *rewriter) visit(e ast.Expr) {
	if path := r.path(e, false); path != nil {
		r.note(path)
		e.SetKindCase(r.factory.NewIdent(e.ID(), variablePrefix+strconv.Itoa(len(r.variables))))
		r.variables = append(r.variables, path)
		return
	}
	if path := r.path(e, true); path != nil {
		r.note(path)
		defer func(noted int) { r.paths = r.paths[:noted] }(len(r.paths)) // not its prefixes too
	}
	switch e.Kind() {
	case ast.IdentKind:
		r.visitName(e)
	case ast.LiteralKind:
		e.SetKindCase(r.factory.NewLiteral(e.ID(), canonical(e.AsLiteral())))
		if value, err := toJSON(e.AsLiteral()); err == nil {
			r.literals = append(r.literals, value)
		}
	case ast.SelectKind:
		r.visit(e.AsSelect().Operand())
	case ast.CallKind:
		r.visitCall(e)
	case ast.ListKind:
		r.visitCollection(e, e.AsList().Elements())
	case ast.MapKind:
		var parts []ast.Expr
		for _, entry := range e.AsMap().Entries() {
			parts = append(parts, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
		r.visitCollection(e, parts)
	case ast.ComprehensionKind:
		r.visitLoop(e.AsComprehension())
	default:
		r.fail("a typed object cannot be built here; write a map, as in {'key': value}")
	}
}

func (r *rewriter) visitAll(all ...ast.Expr) {
	for _, e := range all {
		r.visit(e)
	}
}

// visitCollection passes a list or map that is built in a loop through a call, which is charged
// for its size. Without that, nesting could double a value for nothing.
func (r *rewriter) visitCollection(e ast.Expr, parts []ast.Expr) {
	r.visitAll(parts...)
	isComputed := slices.ContainsFunc(parts, func(part ast.Expr) bool { return part.Kind() != ast.LiteralKind })
	if len(r.locals) > 0 && len(parts) > 1 && isComputed {
		r.wrap(e, canonicalFunction)
	}
}

// path returns the static path that e selects from a name, or nil. With probing, it also goes
// through has() and optional selection.
func (r *rewriter) path(e ast.Expr, probing bool) []string {
	var operand ast.Expr
	var step string
	switch e.Kind() {
	case ast.IdentKind:
		if name := e.AsIdent(); slices.Contains(r.names, name) && !slices.Contains(r.locals, name) {
			return []string{name}
		}
	case ast.SelectKind:
		if selection := e.AsSelect(); probing || !selection.IsTestOnly() {
			operand, step = selection.Operand(), selection.FieldName()
		}
	case ast.CallKind:
		name, args := e.AsCall().FunctionName(), e.AsCall().Args()
		if name == operators.Index || probing && (name == operators.OptIndex || name == operators.OptSelect) {
			if key, ok := staticKey(args[1]); ok {
				operand, step = args[0], key
			}
		}
	}
	if operand == nil {
		return nil
	}
	if parent := r.path(operand, probing); parent != nil {
		return slices.Clip(append(parent, step))
	}
	return nil
}

func staticKey(e ast.Expr) (string, bool) {
	switch key := e.AsLiteral().(type) {
	case types.String:
		return string(key), true
	case types.Int:
		return strconv.FormatInt(int64(key), 10), key >= 0
	default:
		return "", false
	}
}

func (r *rewriter) note(path []string) {
	if !slices.ContainsFunc(r.paths, func(noted []string) bool { return slices.Equal(noted, path) }) {
		r.paths = append(r.paths, path)
	}
}

// visitName handles a name that is not the scope's.
func (r *rewriter) visitName(e ast.Expr) {
	name := e.AsIdent()
	if slices.Contains(r.locals, name) {
		return
	}
	if named := typeNamed(name); named != nil {
		e.SetKindCase(r.factory.NewLiteral(e.ID(), named))
		return
	}
	known := slices.DeleteFunc(slices.Concat(r.names, r.locals), func(name string) bool { return len(plainPath(name)) != 1 })
	r.fail("unknown name %q%s", name, problem.Suggest(name, known))
}

func (r *rewriter) visitLoop(loop ast.ComprehensionExpr) {
	r.needsLimit = true
	r.visitAll(loop.IterRange(), loop.AccuInit())
	if loop.IterRange().Kind() != ast.ListKind {
		r.wrap(loop.IterRange(), inOrderFunction)
	}
	outer := len(r.locals)
	r.locals = append(r.locals, loop.AccuVar(), loop.IterVar())
	r.visitAll(loop.LoopCondition(), loop.LoopStep())
	r.locals = r.locals[:outer+1]
	r.visit(loop.Result())
	r.locals = r.locals[:outer]
}

// wrap turns e into a call of function on e.
func (r *rewriter) wrap(e ast.Expr, function string) {
	r.lastID++
	inner := r.factory.NewUnspecifiedExpr(r.lastID)
	inner.SetKindCase(e)
	e.SetKindCase(r.factory.NewCall(e.ID(), function, inner))
}

func (r *rewriter) fail(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}
