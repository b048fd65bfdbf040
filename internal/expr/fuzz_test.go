package expr_test

import (
	"encoding/json"
	"testing"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func FuzzTemplate(f *testing.F) {
	f.Add(`$${a} ${a.b[0]} ${{"c": "}"}.c} ${r"\"}`)
	f.Add(`${a.b.map(x, x * 2.5).filter(x, x > 1).distinct().sum() / size(a.c)}`)
	f.Add(`${has(a.d) ? a.?d.orValue(1) : "%.2f".format([math.abs(-1.0)]).split(".").join(a.c)}`)
	f.Fuzz(func(t *testing.T, text string) {
		node := &document.Node{Kind: document.String, Text: text, At: problem.Position{Path: "f", Line: 1}}
		template, problems := expr.CompileTemplate(node, []string{"a"}, nil)
		if fuzztest.Located(t, problems.Err()); len(problems) > 0 {
			return
		}
		value, err := template.Eval(func(string) (any, bool) { return map[string]any{"b": []any{1.0, 2.5}, "c": "é"}, true })
		if _, unwritable := json.Marshal(value); err == nil && unwritable != nil {
			t.Fatalf("the value is no JSON: %v", unwritable)
		}
	})
}
