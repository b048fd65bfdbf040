package expr

import (
	"fmt"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/ext"
)

// language is CEL with its extensions and this package's functions. It declares no variables:
// JSON has no static types, so expressions are checked by rewrite and not by CEL's type checker.
type language struct {
	*cel.Env
	functions map[string]*decls.FunctionDecl
}

// environment builds the language on first use, and never changes it.
var environment = sync.OnceValues(func() (language, error) {
	env, err := newEnv()
	if err != nil {
		return language{}, fmt.Errorf("setting up CEL: %w", err)
	}
	return language{Env: env, functions: env.Functions()}, nil
})

func newEnv() (*cel.Env, error) {
	base, err := cel.NewEnv(
		cel.OptionalTypes(), ext.Strings(), ext.Lists(), ext.Math(), ext.Sets(), ext.Regex(), ext.Bindings(),
		cel.CustomTypeAdapter(adapter{}),
	)
	if err != nil {
		return nil, err
	}
	own, declared := functions(), base.Functions()
	for name, repeatedOperand := range map[string]int{
		"join": 1, "replace": 2, "regex.replace": 2, "distinct": 0, "sets.contains": 1, "sets.intersects": 1, "sets.equivalent": 1,
	} {
		guarded, err := guardExpansion(declared[name], repeatedOperand)
		if err != nil {
			return nil, err
		}
		own = append(own, guarded)
	}
	return base.Extend(own...)
}
