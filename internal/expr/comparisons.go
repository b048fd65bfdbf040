package expr

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Comparison is a path that is tested against a constant, with ==, != or in.
type Comparison struct {
	Path     []string
	Constant any // a text, a number or a truth value, as jsonvalue has them
}

// Comparisons returns those of the expression, in the order written.
func (e *Expr) Comparisons() []Comparison { return e.compared }

// Comparisons returns those of every expression in the template.
func (t *Template) Comparisons() (all []Comparison) {
	if t == nil {
		return nil
	}
	for _, e := range t.exprs {
		all = append(all, e.compared...)
	}
	for _, child := range t.children {
		all = append(all, child.Comparisons()...)
	}
	return all
}

func (r *rewriter) noteComparison(operator string, operands []ast.Expr) {
	if !slices.Contains([]string{operators.Equals, operators.NotEquals, operators.In}, operator) {
		return
	}
	path, others := r.path(operands[0], true), operands[1:]
	if operator == operators.In {
		others = operands[1].AsList().Elements()
	} else if path == nil {
		path, others = r.path(operands[1], true), operands[:1]
	}
	for _, other := range others {
		switch literal := other.AsLiteral().(type) {
		case types.String, types.Bool, types.Int, types.Double:
			if constant, err := jsonvalue.From(literal.Value()); err == nil && path != nil {
				r.compared = append(r.compared, Comparison{Path: path, Constant: constant})
			}
		}
	}
}
