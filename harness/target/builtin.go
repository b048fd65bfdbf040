package target

import (
	"context"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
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
	return func(listings []skills.Listing) (*router, error) {
		learn := func(listings []skills.Listing) *route.Builtin { return route.NewBuiltin(listings).WithBar(s.Bar()) }
		builtin := learn(listings)
		r := &router{inner: builtin, withBar: func(bar float64) route.Router { return builtin.WithBar(bar) }}
		if s.Tiers != nil || tiers.Declared(listings) {
			r.inner = &relearning{Builtin: builtin, learn: learn, known: map[string]learnt{}}
		}
		return r, nil
	}, nil
}

// builtinRanker draws up a shortlist.
type builtinRanker struct{ builtin *route.Builtin }

func (b builtinRanker) Rank(_ context.Context, request route.Request, depth int) ([]route.Candidate, error) {
	matches := b.builtin.Rank(request, depth).Matches
	candidates := make([]route.Candidate, len(matches))
	for i, match := range matches {
		candidates[i] = route.Candidate{Skill: match.Skill, Score: match.Score}
	}
	return candidates, nil
}

// mostLearnt bounds the memory of a relearning router. Users fall into few kinds, but shortlists are many.
const mostLearnt = 32

// relearning remembers the parts of a catalogue that tiers have left, so that builtin learns each only once.
type relearning struct {
	*route.Builtin
	learn func([]skills.Listing) *route.Builtin

	mu    sync.Mutex
	known map[string]learnt // by the skills' names
}

type learnt struct {
	listings []skills.Listing
	router   func() *route.Builtin
}

func (r *relearning) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	listings := request.Skills
	if len(listings) == 0 {
		return r.Builtin.Route(ctx, request)
	}
	var names strings.Builder
	for i := range listings {
		names.WriteString(listings[i].Name + "\x00")
	}
	r.mu.Lock()
	entry := r.known[names.String()]
	if !reflect.DeepEqual(entry.listings, listings) {
		if len(r.known) >= mostLearnt {
			clear(r.known)
		}
		entry = learnt{listings: listings, router: sync.OnceValue(func() *route.Builtin { return r.learn(listings) })}
		r.known[names.String()] = entry
	}
	r.mu.Unlock()
	request.Skills = nil
	return entry.router().Route(ctx, request)
}
