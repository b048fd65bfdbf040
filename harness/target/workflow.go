package target

import (
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"slices"
	"strconv"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// A step's timeout runs while it queues for a model, so few tasks that use one go at once.
const tasksOnAModel = 4

// A step's timeout ends a call before the limiter can count it, so a hung model is given up on here.
const mostOutlasted = 2 * tasksOnAModel

var (
	errCaseNotHere   = errors.New("this case is not in the project as the record has it, so it cannot be run again")
	errNeverRecorded = errors.New("--offline asks no model, and replies are never recorded for a case that may meet sensitive fields")
)

// taskRunner runs skill and workflow cases. It is also its engine's router and model, so that a task's
// calls are cached, capped and counted as those of routing cases are.
type taskRunner struct {
	session *session
	router  *router
	engine  *engine.Engine
	slots   chan struct{}
	once    liveOnce
}

func (s *session) newTaskRunner(variant *Variant, r *router) (*taskRunner, error) {
	config, err := variant.engineConfig()
	if err != nil || config.Library == nil {
		return nil, err
	}
	side := min(cmp.Or(s.limits.Concurrency, tasksOnAModel), admission.MaxWindow)
	tasks := &taskRunner{session: s, router: r, slots: make(chan struct{}, side)}
	tasks.once.waiting = slices.Clone(variant.LiveOnce)
	config.Router, config.Hidden = tasks, r.tiers.Hidden
	if s.Prompts {
		config.Model, config.OwnModel = tasks, tasks.ownModel
	}
	if s.Prompts && s.prompter == nil {
		s.prompter, err = s.newPrompter()
	}
	tasks.engine = engine.New(config)
	return tasks, err
}

// taskCalls gathers the model calls of one task.
type taskCalls struct {
	job Job

	mu     sync.Mutex
	spent  route.Decision
	asked  map[string]int // by text, since a retry must not be answered with the reply that it is retrying
	reused int
	stop   error

	skillModels transcript.ModelUses
}

type callsKey struct{}

func (r *taskRunner) run(ctx context.Context, job Job) (t transcript.Transcript, err error) {
	if r == nil || !job.Task.Runnable() {
		return t, errCaseNotHere
	}
	if job.NeedsModel() {
		select {
		case r.slots <- struct{}{}:
			defer func() { <-r.slots }()
		case <-ctx.Done():
			return t, ctx.Err()
		}
	}
	calls := &taskCalls{job: job, asked: map[string]int{}}
	seed := fnv.New64a()
	seed.Write([]byte(job.ID + strconv.Itoa(job.Repeat)))
	t.Execution = r.once.run(context.WithValue(ctx, callsKey{}, calls), job.Task, r.engine, seed.Sum64())
	if err := cmp.Or(ctx.Err(), calls.stop); err != nil {
		return transcript.Transcript{}, err
	}
	t.Decision, t.SkillModels, t.Task = calls.spent, calls.skillModels, t.Execution.Trace()
	t.Cached = calls.reused > 0 && t.Attempts == 0 && len(t.SkillModels) == 0
	return t, nil
}

func (r *taskRunner) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	return r.ask(ctx, r.router, request, false)
}

func (r *taskRunner) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	return r.complete(ctx, r.session, prompt, private)
}

func (r *taskRunner) complete(ctx context.Context, on *session, prompt string, private bool) (string, *failure.Failure) {
	outlasted := &on.outlasted
	if outlasted.Load() >= mostOutlasted {
		const format = "gave up on the model: %d calls in a row outlasted their step's timeout"
		return "", failure.New(failure.Timeout, format, mostOutlasted)
	}
	decision, err := r.ask(ctx, on.prompter, route.Request{Input: prompt}, private)
	if err == nil {
		outlasted.Store(0)
	} else if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		outlasted.Add(1)
	}
	return decision.Text, model.AsStepFailure(err)
}

// ask puts a request to the model on behalf of the task in the context.
func (r *taskRunner) ask(ctx context.Context, to *router, request route.Request, private bool) (route.Decision, error) {
	calls := ctx.Value(callsKey{}).(*taskCalls)
	private = private || calls.job.Task.Private
	said := route.Request{Input: request.Input, Context: route.Context{History: request.History}}
	at := calls.slotFor(said.Key())
	if !private && to.vectors != nil {
		to.vectors.Keep(said)
	}
	decision, cached, err := to.decide(ctx, &at, request)
	if private && errors.Is(err, errNotRecorded) {
		err = errNeverRecorded
	} else if err == nil && !cached && !private {
		r.session.noteUnstored(to.record(at, decision.Raw))
	}
	calls.add(to.skillModel, decision, cached, err)
	return decision, err
}

func (c *taskCalls) slotFor(text string) slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slot{caseID: c.job.ID, request: text, repeat: c.job.Repeat}
	if again := c.asked[text]; again > 0 {
		at.request += "\x00" + strconv.Itoa(again)
	}
	c.asked[text]++
	return at
}

// add counts a call. Those to a skill's own model stay apart from those to the model under test.
func (c *taskCalls) add(skillModel *Target, decision route.Decision, cached bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, stops := errors.AsType[StopError](err); stops {
		c.stop = err
	}
	if skillModel == nil {
		c.spent.Served = cmp.Or(decision.Served, c.spent.Served)
	}
	switch {
	case cached:
		c.reused++
	case skillModel != nil:
		used := transcript.ModelUse{Calls: decision.Attempts, Tokens: decision.Tokens}
		if skillModel.Prices != nil && decision.Tokens != (model.Usage{}) {
			used.Cost = new(skillModel.Prices.Cost(decision.Tokens))
		}
		c.skillModels.Add(skillModel.Name, used)
	default:
		c.spent.Attempts += decision.Attempts
		c.spent.LatencyMS += decision.LatencyMS
		c.spent.Tokens.Add(decision.Tokens)
	}
}
