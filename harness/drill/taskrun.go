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
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
)

// plannerStep cannot be the id of a step.
const plannerStep = "(planner)"

// stepFaults are faults, by the path of the step that they hit.
type stepFaults map[string][]faults.Fault

// within reports whether a step, or one inside it, is under a fault.
func (a stepFaults) within(step string) bool {
	for path := range a {
		if isWithin(path, step) || isWithin(path, task.WrittenPath(step)) && path == task.WrittenPath(path) {
			return true
		}
	}
	return false
}

// on returns the faults that hit a step. Those on a loop's step hit each of its items.
func (a stepFaults) on(step string) []faults.Fault {
	if written := task.WrittenPath(step); written != step {
		return slices.Concat(a[written], a[step])
	}
	return a[step]
}

// taskRun is one task, with an engine and backends of its own.
type taskRun struct {
	scenario
	setup      *setup
	stepFaults stepFaults
	recorded   *engine.Reference // of a clean run that drills will follow
	shortcuts  *shortcuts        // nil runs every step

	mu         sync.Mutex
	proxies    []*stepProxy
	byStep     map[string]*stepProxy // the first of each step
	lease      lease
	lastCopied time.Time
	departed   bool // it has made a call of its own; until then the clean run's requests keep their times
	// needsWhole is set when a copied step is called again. Its backend would have remembered the first call.
	needsWhole bool

	task       *engine.Task
	trace      *engine.Trace
	mismatches []string // with what a written drill expects
	trouble    error    // what kept it from being evidence

	variedFor []*backendStep // the fallbacks that it has been varied to reach
}

func (s *setup) runTask(ctx context.Context, given scenario, aimed stepFaults) *taskRun {
	return (&taskRun{scenario: given, setup: s, stepFaults: aimed}).run(ctx)
}

// under runs the clean run's scenario with faults, and leaves out what they cannot change.
func (b *cleanRun) under(ctx context.Context, aimed stepFaults) *taskRun {
	r := (&taskRun{scenario: b.scenario, setup: b.setup, stepFaults: aimed, shortcuts: b.forDrills}).run(ctx)
	if r.needsWhole {
		return b.setup.runTask(ctx, b.scenario, aimed)
	}
	return r
}

func (r *taskRun) run(ctx context.Context) *taskRun {
	s, given := r.setup, r.scenario
	r.lease, r.byStep = lease{containers: s.containers}, make(map[string]*stepProxy, len(r.steps))
	defer r.lease.end()
	request, trial := given.request(s.seed)
	request.StandIn = &engine.StandIn{Execute: r.execute, WaitFactor: waitFactor, Record: r.recorded}
	request.StandIn.FailsAtEnd = given.failsAtEnd
	if r.shortcuts != nil {
		request.StandIn.Follow, request.StandIn.Repeats = r.shortcuts.reference, r.repeats
	}
	config := engine.Config{Library: s.config.Library, Vars: r.vars()}
	if s.declared.HasModel() {
		config.Model = planner{r}
	}
	r.task = engine.New(config).Start(ctx, request)
	if written := given.source != nil && given.source.Kind() == golden.DrillCase; !written {
		answerQuestions(ctx, r.task, trial, r.stepFaults)
	} else if refused := trial.AnswerQuestions(ctx, r.task); refused != nil {
		r.mismatches = []string{refused.Error()}
	} else {
		r.mismatches = trial.Mismatches(r.task, r.task.Trace())
	}
	r.trace = r.task.Trace()
	slices.SortStableFunc(r.proxies, func(a, b *stepProxy) int { return strings.Compare(a.step, b.step) })
	for _, p := range r.proxies {
		if !p.copied {
			p.close()
			r.shortcuts.learn(p)
			r.trouble = cmp.Or(r.trouble, p.trouble)
		}
	}
	return r
}

func (r *taskRun) execute(ctx context.Context, step string, skill *workflow.Skill, call executor.Call, timeout time.Duration) engine.Scripted {
	if skill.Executor.Kind == executor.Transform {
		return engine.Scripted{Result: executor.New(skill.Executor, r.setup.environment()).Execute(ctx, call)}
	}
	if answer, known := r.recall(step, skill, call); known {
		return answer
	}
	simulated := r.setup.simulationOf(ctx, skill, call.Input)
	p, why := r.open(ctx, &stepProxy{step: step, skill: skill, simulation: simulated, private: r.private})
	if why != nil {
		return engine.Scripted{Result: executor.Failed(why)}
	}
	return p.execute(ctx, call, timeout)
}

// open returns the proxy of a step, which is made on its first attempt.
func (r *taskRun) open(ctx context.Context, wanted *stepProxy) (*stepProxy, *failure.Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.proxies, func(p *stepProxy) bool { return p.step == wanted.step && p.skill == wanted.skill }); i >= 0 {
		if r.proxies[i].copied {
			r.needsWhole = true
			return nil, failure.New(failure.Misconfigured, "the drill has to be run whole")
		}
		return r.proxies[i], nil
	}
	name := ""
	if wanted.skill != nil {
		name, wanted.faults = wanted.skill.Name, r.stepFaults.on(wanted.step)
	}
	stubs := r.setup.currentStubs()
	backend, err := r.lease.upstreamOf(ctx, stubs, name, wanted.faults)
	if err == nil {
		err = wanted.open(r.setup, stubs, r.generated.backendOf(wanted, backend))
	}
	if err != nil {
		r.trouble = err
		return nil, failure.New(failure.Misconfigured, "%v", err)
	}
	r.departed = true
	r.add(wanted)
	return wanted, nil
}

func (r *taskRun) add(p *stepProxy) {
	r.proxies, r.byStep[p.step] = append(r.proxies, p), cmp.Or(r.byStep[p.step], p)
}

// proxyOf returns the proxy of a step of the first plan, or nil if the step was never called.
func (r *taskRun) proxyOf(step string) *stepProxy { return r.byStep[step] }

// ending says how the task ended.
func (r *taskRun) ending() string {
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
type planner struct{ *taskRun }

func (m planner) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	p, why := m.open(ctx, &stepProxy{step: plannerStep, simulation: simulation{protocol: faults.Model}})
	if why != nil {
		return "", why
	}
	return p.model.Complete(ctx, prompt, private)
}
