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
	custom   *custom // nil unless the model is a custom router
	workers  int
	proxy    *faults.Proxy // nil unless faults stand in front of the model
	asker    *asker        // over the run's own catalogue

	// These are for skill and workflow cases.
	engine    *engine.Engine
	prompter  *asker // with no tools; nil without a language model
	taskSlots chan struct{}
	outlasted *atomic.Int32 // calls in a row that outlasted their step
}

func newLane(model record.Model, listings []skills.Listing, options Options, budget *budget) (*lane, error) {
	l := &lane{model: model, options: options, outlasted: &atomic.Int32{}, workers: runtime.GOMAXPROCS(0)}
	switch access := options.Access[model.Name]; {
	case model.Router != nil && access.Route == nil:
		return nil, errRouterNotHere
	case model.Router != nil:
		l.custom = &custom{Access: access, meter: &meter{budget: budget}}
		l.workers = cmp.Or(access.Limits.Concurrency, 1) // nothing says that it is safe to call side by side
	case model.Endpoint != nil:
		l.endpoint = route.Endpoint{Config: *model.Endpoint, Key: access.Key, Timeout: access.Limits.Timeout, Valve: admission.NewValve(access.Limits)}
		if err := l.breakModel(); err != nil {
			return nil, err
		}
		if options.Caps != (Caps{}) {
			l.endpoint.Meter = &meter{budget: budget, prices: model.Prices}
		}
		// A fixed concurrency needs no more workers than that, and so none of them queues at the valve.
		l.workers = cmp.Or(access.Limits.Concurrency, admission.MaxWindow+admission.MaxWindow/2)
	}
	var err error
	l.asker, err = l.over(listings)
	return l, err
}

// asker gets decisions for one catalogue, from recordings where there are any.
type asker struct {
	router    route.Router
	llm       *route.LLM       // the router, if it is a language model
	recording *cache.Recording // nil without a cache
	offline   bool
}

func (l *lane) over(listings []skills.Listing) (*asker, error) {
	if l.model.Builtin() {
		return &asker{router: route.NewBuiltin(listings)}, nil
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
	return a.recording.Get(j.ID, j.Request().Key(), j.repeat)
}

// decide routes a request, which is recorded under the job.
func (a *asker) decide(ctx context.Context, j job, request route.Request) (decision route.Decision, cached bool, err error) {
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
	if a.recording == nil {
		return nil
	}
	return a.recording.Put(j.ID, j.Request().Key(), j.repeat, raw)
}

func (a *asker) close() error {
	if a == nil || a.recording == nil {
		return nil
	}
	return a.recording.Close()
}

// Decide asks one model about one request, outside any run.
func Decide(ctx context.Context, model record.Model, listings []skills.Listing, access Access, request route.Request) (route.Decision, error) {
	l, err := newLane(model, listings, Options{Access: map[string]Access{model.Name: access}}, newBudget(Caps{}))
	if err != nil {
		return route.Decision{}, err
	}
	return l.asker.router.Route(ctx, request)
}
