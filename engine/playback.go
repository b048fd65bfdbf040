package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// PlayBack is DryRun for a task whose calls, routing and plans are answered from a recording.
// The caller gives a person's answers.
func PlayBack(ctx context.Context, config Config, request Request, r *Recording) *Task {
	player := &player{Recording: r, called: map[string]int{}}
	config.Router, config.Model, request.Script = player, player, player.script
	return DryRun(ctx, config, request)
}

// DryRun starts a task on a clock of its own. Of the calls that its script leaves, only transforms are carried out.
func DryRun(ctx context.Context, config Config, request Request) *Task {
	e := New(config)
	request.SkipWaits = true
	request.StandIn = &StandIn{Execute: func(ctx context.Context, _ string, skill *workflow.Skill, call executor.Call, _ time.Duration) Scripted {
		if backendOf(skill, nil) != NoBackend {
			return Scripted{Result: executor.Failed(failure.New(failure.Misconfigured, "no reply to this call was recorded"))}
		}
		return Scripted{Result: e.Executor(skill).Execute(ctx, call)}
	}}
	return e.Start(ctx, request)
}

// GoOnFrom is Reopen for a task in memory, which it runs on.
func (t *Task) GoOnFrom(ctx context.Context, step string) error {
	if err := t.Reopen(step); err != nil {
		return err
	}
	for _, command := range slices.Clone(t.effects.Commands) {
		t.carryOut(ctx, command)
	}
	t.drive(ctx)
	return nil
}

type player struct {
	*Recording

	mu      sync.Mutex
	called  map[string]int
	planned int
}

func (p *player) script(step string, skill *workflow.Skill) (Scripted, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if backendOf(skill, nil) == NoBackend || p.called[step] == len(p.Calls[step]) {
		return Scripted{}, false
	}
	call := p.Calls[step][p.called[step]]
	switch p.called[step]++; {
	case call.Aborted:
		return Scripted{Takes: 1000 * time.Hour}, true
	case call.Failure != nil:
		return Scripted{Result: executor.Failed(new(*call.Failure)), Takes: call.Took}, true
	default:
		return Scripted{Result: executor.Succeeded(jsonvalue.Copy(call.Data)), Takes: call.Took}, true
	}
}

func (p *player) Route(context.Context, route.Request) (route.Decision, error) {
	return route.Decision{Fired: []string{p.Workflow}, Calls: []route.Call{{Skill: p.Workflow, Arguments: string(jsonvalue.Encode(p.Input))}}, Raw: p.Routing}, nil
}

func (p *player) Complete(context.Context, string, bool) (string, *failure.Failure) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.planned == len(p.Plans) {
		return "", failure.New(failure.Misconfigured, "the journal has no such plan")
	}
	p.planned++
	return p.Plans[p.planned-1].Reply, p.Plans[p.planned-1].Failure
}
