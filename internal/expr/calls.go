package expr

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// visitCall checks a call, and sends it to this package's function of that name if there is one.
func (r *rewriter) visitCall(e ast.Expr) {
	name, operands, isMember := r.callee(e.AsCall())
	r.checkCall(name, len(operands), isMember)
	r.noteComparison(name, operands)
	r.visitAll(operands...)
	if _, isOperator := operators.FindReverse(name); !isOperator && name != operators.Conditional && name != "size" {
		r.needsLimit = true
	}
	if _, isReplaced := r.functions[ownPrefix+name]; isReplaced {
		name, isMember = ownPrefix+name, false
	}
	if !isMember {
		e.SetKindCase(r.factory.NewCall(e.ID(), name, operands...))
	}
	if name == "double" || name == "uint" || strings.HasPrefix(name, "math.") {
		r.wrap(e, canonicalFunction)
	}
}

// callee tells a function in a namespace, such as math.abs(x), from a method of a value.
func (r *rewriter) callee(call ast.CallExpr) (name string, operands []ast.Expr, isMember bool) {
	if !call.IsMemberFunction() {
		return call.FunctionName(), call.Args(), false
	}
	if space := call.Target().AsIdent(); space != "" {
		qualified := space + "." + call.FunctionName()
		isValue := slices.Contains(r.names, space) || slices.Contains(r.locals, space)
		if r.functions[qualified] != nil || !isValue && isNamespace(space) {
			return qualified, call.Args(), false
		}
	}
	return call.FunctionName(), append([]ast.Expr{call.Target()}, call.Args()...), true
}

func isNamespace(name string) bool {
	return slices.Contains([]string{"cel", "lists", "math", "optional", "regex", "sets", "strings"}, name)
}

func (r *rewriter) checkCall(name string, operands int, isMember bool) {
	function := r.functions[name]
	if function == nil {
		r.failUnknownFunction(name)
		return
	}
	var forms []string
	for _, overload := range function.OverloadDecls() {
		if len(overload.ArgTypes()) == operands && overload.IsMemberFunction() == isMember {
			return
		}
		forms = append(forms, callForm(name, len(overload.ArgTypes()), overload.IsMemberFunction()))
	}
	slices.Sort(forms)
	r.fail("%s is not valid; write %s", callForm(name, operands, isMember), strings.Join(slices.Compact(forms), " or "))
}

func callForm(name string, operands int, isMember bool) string {
	if isMember {
		name, operands = "_."+name, operands-1
	}
	return name + "(" + strings.Join(slices.Repeat([]string{"_"}, operands), ", ") + ")"
}

func (r *rewriter) failUnknownFunction(name string) {
	// The parser has already expanded these wherever they were written properly.
	known := []string{"all", "cel.bind", "exists", "exists_one", "filter", "has", "map", "math.greatest", "math.least", "sortBy"}
	if slices.Contains(known, name) {
		r.fail("wrong arguments for %s", name)
		return
	}
	for function := range r.functions {
		if plainPath(function) != nil {
			known = append(known, function)
		}
	}
	r.fail("unknown function %q%s", name, problem.Suggest(name, known))
}
