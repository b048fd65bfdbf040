package runner

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/skills"
)

// over returns the lane's router for a catalogue, within its tiers. Runs, `route` and real tasks all get theirs here.
func (l *lane) over(listings []skills.Listing) (*asker, error) {
	a, err := l.bare(listings)
	if err != nil {
		return nil, err
	}
	_, ranks := a.router.(route.Ranker)
	options := tiers.Options{Reads: !ranks && !l.model.Builtin()}
	if l.model.Tiers.Shortlisted() != nil {
		if options.Ranker, err = l.rankerOver(listings, a); err != nil {
			return nil, errors.Join(err, a.close())
		}
	}
	if builtin, ok := a.router.(*route.Builtin); ok && (l.model.Tiers != nil || tiers.Declared(listings)) {
		a.router = &relearning{Builtin: builtin, learn: l.bare, known: map[string]learnt{}}
	}
	if a.tiers, err = tiers.New(l.model.Tiers, listings, options); err != nil {
		return nil, errors.Join(err, a.close())
	}
	return a, nil
}

func (l *lane) rankerOver(listings []skills.Listing, a *asker) (route.Ranker, error) {
	if l.ranking == nil {
		return builtinRanker{route.NewBuiltin(listings)}, nil
	}
	var err error
	if a.ranking, err = l.ranking.bare(listings); err != nil {
		return nil, err
	}
	ranker, ok := a.ranking.router.(route.Ranker)
	if !ok {
		return nil, fmt.Errorf("%s does not rank skills, so it cannot draw up a shortlist", l.ranking.model.Name)
	}
	return ranker, nil
}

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

// relearning spares builtin from learning the same part of its catalogue for each request of one kind of user.
type relearning struct {
	*route.Builtin
	learn func([]skills.Listing) (*asker, error)

	mu    sync.Mutex
	known map[string]learnt // by the skills' names
}

type learnt struct {
	listings []skills.Listing
	asker    func() (*asker, error)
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
		entry = learnt{listings: listings, asker: sync.OnceValues(func() (*asker, error) { return r.learn(listings) })}
		r.known[names.String()] = entry
	}
	r.mu.Unlock()
	a, err := entry.asker()
	if err != nil {
		return route.Decision{}, err
	}
	request.Skills = nil
	return a.router.Route(ctx, request)
}

// narrow takes a job's request as far as the model. What the tiers change becomes part of its recording's key.
func (a *asker) narrow(ctx context.Context, j *job, request route.Request) (tiers.Passage, error) {
	if a.tiers == nil {
		return tiers.Passage{Request: request}, nil
	}
	passage, err := a.tiers.Narrow(ctx, request)
	if passage.Changed {
		j.narrowed = "\x00" + passage.Request.Hash()
	}
	return passage, err
}

// decide routes a request through the tiers, and asks the model only if they leave it open.
func (a *asker) decide(ctx context.Context, j *job, request route.Request) (decision route.Decision, cached bool, err error) {
	passage, err := a.narrow(ctx, j, request)
	if err == nil && !passage.Settled() {
		decision, cached, err = a.ask(ctx, *j, passage.Request)
	}
	return passage.Finish(decision), cached, err
}

// Route is decide outside any run, where nothing is recorded.
func (a *asker) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	return a.tiers.Route(ctx, a.router, request)
}

// NewRouter returns a model's router, within its tiers, for use outside any run.
func NewRouter(model record.Model, listings []skills.Listing, access Access) (route.Router, error) {
	l, err := newLane(model, listings, Options{Access: map[string]Access{model.Name: access}}, newBudget(Caps{}))
	if err != nil {
		return nil, err
	}
	return l.asker, nil
}

// guesser narrows jobs without calling anything, so builtin stands in for another ranker.
func (l *lane) guesser(listings []skills.Listing) func(*job) tiers.Passage {
	a := &asker{tiers: l.asker.tiers}
	if l.ranking != nil {
		a.tiers = a.tiers.RankedBy(builtinRanker{route.NewBuiltin(listings)})
	}
	return func(j *job) tiers.Passage {
		if j.Task != nil || l.model.Builtin() {
			return tiers.Passage{}
		}
		passage, _ := a.narrow(context.Background(), j, j.Request()) // the trial reports it
		return passage
	}
}
