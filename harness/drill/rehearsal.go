package drill

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
)

// plannerStep cannot be the id of a step.
const plannerStep = "(planner)"

// aims are faults, by the path of the step that they hit.
type aims map[string][]faults.Fault

// within reports whether a step, or one inside it, is under a fault.
func (a aims) within(step string) bool {
	for path := range a {
		if strings.HasPrefix(path+"/", step+"/") {
			return true
		}
	}
	return false
}

// rehearsal is one task, with an engine and backends of its own.
type rehearsal struct {
	scenario
	stage *stage
	aims  aims

	mu    sync.Mutex
	posts []*post
	lease lease

	task       *engine.Task
	trace      *engine.Trace
	mismatches []string // with what a written drill expects
	trouble    error    // what kept it from being evidence
}

func (s *stage) rehearse(ctx context.Context, played scenario, aimed aims) *rehearsal {
	r := &rehearsal{scenario: played, stage: s, aims: aimed, lease: lease{hosts: s.hosts}}
	defer r.lease.end()
	request, performance := played.request(s.seed)
	request.StandIn = &engine.StandIn{Execute: r.execute, WaitFactor: factor}
	config := engine.Config{Library: s.config.Library, Vars: s.config.Vars}
	if s.declared.HasModel() {
		config.Model = planner{r}
	}
	r.task = engine.New(config).Start(ctx, request)
	if written := played.source != nil && played.source.Kind() == golden.DrillCase; !written {
		playThePerson(ctx, r.task, performance, aimed)
	} else if refused := performance.AnswerQuestions(ctx, r.task); refused != nil {
		r.mismatches = []string{refused.Error()}
	} else {
		r.mismatches = performance.Mismatches(r.task, r.task.Trace())
	}
	r.trace = r.task.Trace()
	slices.SortStableFunc(r.posts, func(a, b *post) int { return strings.Compare(a.step, b.step) })
	for _, p := range r.posts {
		p.close()
		r.trouble = cmp.Or(r.trouble, p.trouble)
	}
	return r
}

func (r *rehearsal) execute(ctx context.Context, step string, skill *workflow.Skill, call executor.Call, timeout time.Duration) engine.Scripted {
	if skill.Executor.Kind == executor.Transform {
		return engine.Scripted{Result: executor.New(skill.Executor, r.stage.environment()).Execute(ctx, call)}
	}
	played := r.stage.cast(ctx, skill, call.Input)
	p, why := r.open(ctx, &post{step: step, skill: skill, role: played, private: r.private})
	if why != nil {
		return engine.Scripted{Result: executor.Failed(why)}
	}
	return p.execute(ctx, call, timeout)
}

// open returns the post of a step, which is made on its first attempt.
func (r *rehearsal) open(ctx context.Context, wanted *post) (*post, *failure.Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.posts, func(p *post) bool { return p.step == wanted.step && p.skill == wanted.skill }); i >= 0 {
		return r.posts[i], nil
	}
	name := ""
	if wanted.skill != nil {
		name, wanted.faults = wanted.skill.Name, r.aims[wanted.step]
	}
	stubs := r.stage.currentStubs()
	backend, err := r.lease.host(ctx, stubs, name, wanted.faults)
	if err == nil {
		err = wanted.open(r.stage, stubs, backend)
	}
	if err != nil {
		r.trouble = err
		return nil, failure.New(failure.Misconfigured, "%v", err)
	}
	r.posts = append(r.posts, wanted)
	return wanted, nil
}

// post returns that of a step of the first plan, or nil if the step was never called.
func (r *rehearsal) post(step string) *post {
	if i := slices.IndexFunc(r.posts, func(p *post) bool { return p.step == step }); i >= 0 {
		return r.posts[i]
	}
	return nil
}

// ending says how the task ended.
func (r *rehearsal) ending() string {
	switch trace, state := r.trace, string(r.trace.State); {
	case trace.Failure != nil && trace.Failure.Step != "":
		return state + " at step " + trace.Failure.Step + " (" + trace.Failure.String() + ")"
	case trace.Failure != nil:
		return state + " (" + trace.Failure.String() + ")"
	case trace.Question != nil && trace.Question.Failure != nil:
		return state + " at step " + trace.Question.Step + " (" + trace.Question.Failure.String() + ")"
	case trace.Degraded:
		return state + ", degraded"
	default:
		return state
	}
}

// planner is the stubs' model, for a task that plans again.
type planner struct{ *rehearsal }

func (m planner) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	p, why := m.open(ctx, &post{step: plannerStep, role: role{protocol: faults.Model}})
	if why != nil {
		return "", why
	}
	return p.model.Complete(ctx, prompt, private)
}
