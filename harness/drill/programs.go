package drill

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"runtime"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// programs runs the programs of skills, confined and a few at a time.
type programs struct {
	built *executor.Programs
	slots chan struct{}

	answers sync.Map // an *answer for each question
}

type question struct {
	skill   *workflow.Skill
	input   string
	private bool // the error is withheld
}

type answer struct {
	mu     sync.Mutex
	result *executor.Result
}

func newPrograms(built *executor.Programs) *programs {
	return &programs{built: cmp.Or(built, &executor.Programs{}), slots: make(chan struct{}, 4*runtime.GOMAXPROCS(0))}
}

type executeFunc func(context.Context, executor.Call) executor.Result

func (f executeFunc) Execute(ctx context.Context, call executor.Call) executor.Result {
	return f(ctx, call)
}

// build does the slow work of every program that may run, side by side.
func (p *programs) build(ctx context.Context, subjects []*subject) {
	var building sync.WaitGroup
	for _, s := range subjects {
		for _, at := range s.steps {
			if program, ok := executor.New(at.skill.Executor, executor.Environment{Programs: p.built}).(executor.Preparer); ok && at.skill.Executor.IsProgram() {
				building.Go(func() { program.Prepare(ctx) })
			}
		}
	}
	building.Wait()
}

func (p *programs) queued(skill *workflow.Skill, env executor.Environment) executor.Executor {
	return executeFunc(func(ctx context.Context, call executor.Call) executor.Result {
		select {
		case p.slots <- struct{}{}:
			defer func() { <-p.slots }()
			return executor.New(skill.Executor, env).Execute(ctx, call)
		case <-ctx.Done():
			return executor.Failed(executor.Interrupted(ctx))
		}
	})
}

// offline runs a program that has no network once for each input. That saves thousands of processes,
// and makes one that reads the clock repeatable.
func (p *programs) offline(skill *workflow.Skill, env executor.Environment) executor.Executor {
	return executeFunc(func(ctx context.Context, call executor.Call) executor.Result {
		stored, _ := p.answers.LoadOrStore(question{skill, string(jsonvalue.Encode(call.Input)), env.Private}, &answer{})
		known := stored.(*answer)
		known.mu.Lock()
		defer known.mu.Unlock()
		if known.result == nil {
			result := p.queued(skill, env).Execute(ctx, call)
			if errors.Is(ctx.Err(), context.Canceled) {
				return result
			}
			known.result = &result
		}
		result := *known.result
		result.Data = jsonvalue.Copy(result.Data)
		return result
	})
}

// online runs a program whose addresses all lead to the stub.
func (p *programs) online(skill *workflow.Skill, env executor.Environment) executor.Executor {
	vars := map[string]string{}
	maps.Copy(vars, env.Vars)
	for _, name := range skill.Executor.Vars() {
		value, set := vars[name]
		if address, err := url.Parse(value); err == nil && strings.HasPrefix(address.Scheme, "http") {
			address.Scheme, address.Host, address.User = env.Stub.Scheme, env.Stub.Host, nil
			vars[name] = address.String()
		} else if !set && strings.Contains(strings.ToUpper(name), "URL") {
			vars[name] = env.Stub.String()
		}
	}
	env.Vars = vars
	dummy := env.Secret
	env.Secret = func(name string) string { // for a variable that is passed on from the process
		if strings.Contains(strings.ToUpper(name), "URL") {
			return env.Stub.String()
		}
		return dummy(name)
	}
	return p.queued(skill, env)
}
