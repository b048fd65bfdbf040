package target

import (
	"runtime"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// builtinKind is the offline router. An entry may give it a name of its own, to try it with other tiers.
func builtinKind() kind {
	return kind{
		name:   "builtin",
		traits: Traits{Ranks: true, Free: true},
		claims: isBuiltin,
		define: func(_ *Config, t *Target, entry Entry, problems *problem.List) {
			if !isBuiltin("", entry) && (entry.Model+entry.BaseURL != "" || entry.named()) {
				problems.Addf(entry.At, "%q is the offline router; give this model another name", t.Name)
			}
			t.connect, t.Workers = connectBuiltin, runtime.GOMAXPROCS(0)
		},
	}
}

func isBuiltin(name string, entry Entry) bool {
	return name == route.BuiltinName || entry.Model == route.BuiltinName && entry.BaseURL == ""
}

// Builtin returns the offline router with its default settings.
func Builtin() *Target { return (&Config{}).define(builtinKind(), route.BuiltinName, &problem.List{}) }

func connectBuiltin(s *session) (routerMaker, error) {
	memory, isFirst := lexical.NewMemory(), true
	return func(listings []skills.Listing) (*router, error) {
		shared := memory
		if isFirst { // most runs have one catalogue, and read each request once
			shared, isFirst = lexical.Memory{}, false
		}
		builtin := route.NewBuiltinWith(shared, listings).WithBar(s.Bar())
		return &router{inner: builtin, withBar: func(bar float64) route.Router { return builtin.WithBar(bar) }}, nil
	}, nil
}
