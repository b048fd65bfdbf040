package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/skills"
)

// connector reaches a target's model once for a session.
type connector func(*session) (routerMaker, error)

// routerMaker returns the session's router for one catalogue, with no tiers around it.
type routerMaker func([]skills.Listing) (*router, error)

// session runs routing cases on a target's router, and skill and workflow cases on an engine that uses it.
type session struct {
	*Target
	options     Options
	newRouter   routerMaker
	newPrompter func() (*router, error) // nil unless the target answers prompts
	shortlist   *session                // of the model that draws it up; nil for builtin
	closers     []func(*Usage) error

	plain       *router // over the project as it is
	changed     *router // over the variant that was begun last
	prompter    *router
	skillModels skillModels
	outlasted   atomic.Int32 // prompts in a row that outlasted their step
	unstored    atomic.Pointer[error]
}

func (t *Target) open(options Options) (*session, error) {
	s, err := t.connected(options)
	if err == nil {
		s.plain, err = s.routerFor(options.Listings)
	}
	return s, err
}

func (t *Target) connected(options Options) (s *session, err error) {
	s = &session{Target: t, options: options}
	if s.newRouter, err = t.connect(s); err != nil || t.ranker == nil {
		return s, err
	}
	options.Faults, options.Limiter = nil, nil
	s.shortlist, err = t.ranker.connected(options)
	return s, err
}

func (s *session) limiter() *admission.Limiter { return cmp.Or(s.options.Limiter, s.NewLimiter()) }

// NewLimiter returns a limiter with the target's concurrency and rates.
func (t *Target) NewLimiter() *admission.Limiter { return admission.NewLimiter(t.limits) }

// routerFor puts the tiers around a router. Runs, `route` and real tasks all get theirs here.
func (s *session) routerFor(listings []skills.Listing) (*router, error) {
	r, err := s.newRouter(listings)
	if err != nil {
		return nil, err
	}
	listings = slices.Clone(listings)
	for i := range listings { // the tiers must know of a hidden skill that the target's host offers all the same
		listings[i].Hidden = listings[i].Hidden && listings[i].For(s.Host()).Hidden
	}
	options := tiers.Options{Reads: !s.Ranks}
	if s.shortlist != nil {
		ranking, err := s.shortlist.newRouter(listings)
		if err != nil {
			return nil, err
		}
		options.Ranker, r.vectors = ranking.vectors, cmp.Or(r.vectors, ranking.vectors)
	} else if s.Tiers.Shortlisted() != nil {
		options.Ranker = route.NewBuiltin(listings)
	}
	r.tiers, err = tiers.New(s.Tiers, listings, options)
	return r, err
}

func (s *session) Begin(ctx context.Context, variant *Variant, jobs []Job) (_ Try, err error) {
	r := s.plain
	needsRouter := func(job Job) bool { return job.Task == nil || job.Task.Assignment == nil }
	if variant.Name != s.options.Variant && slices.ContainsFunc(jobs, needsRouter) {
		s.noteUnstored(s.changed.close())
		if s.changed, err = s.routerFor(variant.Listings); err != nil {
			return nil, err
		}
		r = s.changed
	}
	if r.vectors != nil {
		r.vectors.Prepare(ctx, routingRequests(jobs))
	}
	var tasks *taskRunner
	if slices.ContainsFunc(jobs, func(job Job) bool { return !job.Routes() }) {
		if tasks, err = s.newTaskRunner(variant, r); err != nil {
			return nil, err
		}
	}
	// Once the endpoint is given up, calls that still hang on it are not waited for.
	calls, giveUp := context.WithCancelCause(ctx)
	s.closers = append(s.closers, func(*Usage) error {
		giveUp(nil)
		return nil
	})
	return func(job Job) (transcript.Transcript, error) {
		if err := s.unstored.Load(); err != nil { // or more replies would be paid for, and lost
			return transcript.Transcript{}, StopError((*err).Error())
		}
		if job.Task != nil && job.Task.Assignment != nil {
			return s.converse(ctx, variant, job)
		} else if !job.Routes() {
			return tasks.run(ctx, job)
		}
		t, err := s.route(calls, r, job)
		if errors.Is(err, context.Canceled) {
			err = context.Cause(calls)
		}
		if _, gaveUp := errors.AsType[*admission.GaveUpError](err); gaveUp {
			giveUp(err)
			err = fmt.Errorf("gave up on the endpoint: %w", err)
		}
		return t, err
	}, nil
}

func (s *session) route(ctx context.Context, r *router, job Job) (t transcript.Transcript, err error) {
	request := job.Request()
	slot := slotOf(job, request)
	t.Decision, t.Cached, err = r.decide(ctx, &slot, request)
	t.Steady = lexical.Span{} // no record holds it
	if err == nil && t.Attempts > 0 {
		s.noteUnstored(r.record(slot, t.Raw))
	}
	// A rule, or a model that loads skills from a list, has no way to give arguments, so none are judged.
	if s.Endpoint != nil && s.Endpoint.Offer == model.AsList || t.Tiers != nil && t.Tiers.DecidedBy == route.Rules {
		t.Calls = nil
	}
	return t, err
}

func routingRequests(jobs []Job) (requests []route.Request) {
	for _, job := range jobs {
		if job.Routes() {
			requests = append(requests, job.Request())
		}
	}
	return requests
}

func (s *session) noteUnstored(err error) {
	if err != nil {
		s.unstored.CompareAndSwap(nil, &err)
	}
}

func (s *session) Close(usage *Usage) error {
	err := errors.Join(s.plain.close(), s.changed.close(), s.prompter.close(), s.skillModels.close(usage))
	if unstored := s.unstored.Load(); unstored != nil {
		err = errors.Join(*unstored, err)
	}
	for _, end := range s.closers {
		err = errors.Join(err, end(usage))
	}
	if s.shortlist != nil {
		err = errors.Join(err, s.shortlist.Close(usage))
	}
	return err
}
