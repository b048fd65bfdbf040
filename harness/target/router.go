package target

import (
	"context"
	"errors"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness/target/cache"
)

var errNotRecorded = errors.New("no recorded reply, and --offline asks no model; " +
	"the skills, prompt or settings may have changed since the recording")

// router gets decisions for one catalogue: from its tiers, from a recording, or else from the target.
type router struct {
	inner   route.Router
	tiers   *tiers.Stack                   // nil for one that only answers prompts
	withBar func(bar float64) route.Router // nil unless it ranks
	vectors *route.Embeddings              // of the router or of its shortlist; they are fetched in batches

	llm       *route.LLM       // reads recorded replies
	recording *cache.Recording // nil without a cache
	offline   bool
	// skillModel is set if it asks a model that a skill names, and not the one under test.
	skillModel *Target
}

// slot is where a reply lies in a recording.
type slot struct {
	caseID, request string
	repeat          int
}

func slotOf(job Job, request route.Request) slot { return slot{job.ID, request.Key(), job.Repeat} }

// narrow takes a request through the tiers, as far as the model. What they change becomes part of its slot.
func (r *router) narrow(ctx context.Context, at *slot, request route.Request) (tiers.Narrowed, error) {
	if r.tiers == nil {
		return tiers.Narrowed{Request: request}, nil
	}
	narrowed, err := r.tiers.Narrow(ctx, request)
	if narrowed.Changed {
		at.request += "\x00" + narrowed.Request.Hash()
	}
	return narrowed, err
}

// decide asks the model only if the tiers leave the request open.
func (r *router) decide(ctx context.Context, at *slot, request route.Request) (decision route.Decision, cached bool, err error) {
	narrowed, err := r.narrow(ctx, at, request)
	if err == nil && !narrowed.Settled() {
		decision, cached, err = r.ask(ctx, *at, narrowed.Request)
	}
	return narrowed.Finish(decision), cached, err
}

func (r *router) ask(ctx context.Context, at slot, request route.Request) (decision route.Decision, cached bool, err error) {
	if raw, ok := r.recorded(at); ok {
		if decision, err = r.llm.Reread(ctx, request, raw); err == nil {
			return decision, true, nil
		}
	}
	if r.offline {
		return route.Decision{}, false, errNotRecorded
	}
	decision, err = r.inner.Route(ctx, request)
	return decision, false, err
}

func (r *router) recorded(at slot) (string, bool) {
	if r.recording == nil {
		return "", false
	}
	return r.recording.Get(at.caseID, at.request, at.repeat)
}

func (r *router) record(at slot, raw string) error {
	if r.recording == nil || raw == "" { // a tier decided
		return nil
	}
	return r.recording.Put(at.caseID, at.request, at.repeat, raw)
}

func (r *router) close() error {
	if r == nil || r.recording == nil {
		return nil
	}
	return r.recording.Close()
}

// Route is decide outside any run, where nothing is recorded.
func (r *router) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	return r.tiers.Route(ctx, r.inner, request)
}
