package runner

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness/cache"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/skills"
)

var errNotRecorded = errors.New("no recorded reply, and --offline asks no model; the skills, prompt or settings may have changed since the recording")

// lane is one model's share of a run.
type lane struct {
	model    record.Model
	options  Options
	endpoint route.Endpoint
	embedder *route.Embedder // nil unless the model is an embeddings model
	custom   *custom         // nil unless the model is a custom router
	workers  int
	proxy    *faults.Proxy // nil unless faults stand in front of the model
	asker    *asker        // over the run's own catalogue
	ranking  *lane         // of the model that draws up the shortlist; nil for builtin

	// These are for skill and workflow cases.
	engine    *engine.Engine
	prompter  *asker // with no tools; nil without a language model
	taskSlots chan struct{}
	outlasted *atomic.Int32 // calls in a row that outlasted their step
}

func newLane(model record.Model, listings []skills.Listing, options Options, budget *budget) (*lane, error) {
	l, err := reach(model, options, budget)
	if err == nil {
		l.asker, err = l.over(listings)
	}
	return l, err
}

// reach returns a lane that has no catalogue yet.
func reach(model record.Model, options Options, budget *budget) (*lane, error) {
	l := &lane{model: model, options: options, outlasted: &atomic.Int32{}, workers: runtime.GOMAXPROCS(0)}
	switch access := options.Access[model.Name]; {
	case model.Router != nil && access.Route == nil:
		return nil, errRouterNotHere
	case model.Router != nil:
		l.custom = newCustom(model, access, &meter{budget: budget, prices: model.Prices})
		l.workers = cmp.Or(access.Limits.Concurrency, 1) // nothing says that it is safe to call side by side
	case model.Endpoint != nil:
		l.endpoint = route.Endpoint{Config: *model.Endpoint, Key: access.Key, Timeout: access.Limits.Timeout, Valve: cmp.Or(access.Valve, admission.NewValve(access.Limits))}
		if err := l.breakModel(); err != nil {
			return nil, err
		}
		if options.Caps != (Caps{}) {
			l.endpoint.Meter = &meter{budget: budget, prices: model.Prices}
		}
		// A fixed concurrency needs no more workers than that, and so none of them queues at the valve.
		l.workers = cmp.Or(access.Limits.Concurrency, admission.MaxWindow+admission.MaxWindow/2)
	}
	if err := l.openEmbedder(); err != nil {
		return nil, err
	}
	if model.Ranker == nil {
		return l, nil
	}
	options.Faults, options.Access = nil, map[string]Access{model.Ranker.Name: *cmp.Or(options.Access[model.Name].Ranker, &Access{})}
	var err error
	l.ranking, err = reach(*model.Ranker, options, budget)
	return l, err
}

// asker gets decisions for one catalogue, from recordings where there are any.
type asker struct {
	router     route.Router
	llm        *route.LLM        // the router, if it is a language model
	embeddings *route.Embeddings // the router, if it is an embeddings model
	recording  *cache.Recording  // nil without a cache
	offline    bool
	tiers      *tiers.Stack // nil for one that only answers prompts
	ranking    *asker       // of the lane that draws up the shortlist
}

// bare returns the lane's router with no tiers around it.
func (l *lane) bare(listings []skills.Listing) (*asker, error) {
	if l.model.Builtin() {
		return &asker{router: route.NewBuiltin(listings).WithBar(l.bar())}, nil
	}
	if l.embedder != nil {
		return l.byEmbeddings(listings), nil
	}
	if l.custom != nil {
		return &asker{router: customRouter{l.custom, route.Offered(listings)}}, nil
	}
	llm, err := route.NewLLM(l.endpoint, listings)
	if err != nil {
		return nil, err
	}
	a := &asker{router: llm, llm: llm, offline: l.options.Offline}
	if l.options.Cache != "" {
		a.recording, err = cache.Open(l.options.Cache, l.model.Endpoint.ID, llm.Fingerprint())
	}
	return a, err
}

func (a *asker) recorded(j job) (string, bool) {
	if a.recording == nil {
		return "", false
	}
	return a.recording.Get(j.ID, j.Request().Key()+j.narrowed, j.repeat)
}

// ask puts a request to the model, whose reply is recorded under the job.
func (a *asker) ask(ctx context.Context, j job, request route.Request) (decision route.Decision, cached bool, err error) {
	if raw, ok := a.recorded(j); ok {
		if decision, err = a.llm.Reread(ctx, request, raw); err == nil {
			return decision, true, nil
		}
	}
	if a.offline {
		return route.Decision{}, false, errNotRecorded
	}
	decision, err = a.router.Route(ctx, request)
	return decision, false, err
}

func (a *asker) keep(j job, raw string) error {
	if a.recording == nil || raw == "" { // a tier decided
		return nil
	}
	return a.recording.Put(j.ID, j.Request().Key()+j.narrowed, j.repeat, raw)
}

func (a *asker) close() error {
	switch {
	case a == nil:
		return nil
	case a.recording == nil:
		return a.ranking.close()
	}
	return errors.Join(a.recording.Close(), a.ranking.close())
}

// Decide asks one model about one request, outside any run.
func Decide(ctx context.Context, model record.Model, listings []skills.Listing, access Access, request route.Request) (route.Decision, error) {
	l, err := newLane(model, listings, Options{Access: map[string]Access{model.Name: access}}, newBudget(Caps{}))
	if err != nil {
		return route.Decision{}, err
	}
	return l.asker.Route(ctx, request)
}
