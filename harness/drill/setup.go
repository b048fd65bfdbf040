package drill

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// setup is what all the drills of a project share.
type setup struct {
	config     engine.Config
	declared   *stub.Stubs
	cases      []golden.Case
	subjects   []*subject
	unrunnable []*subject
	waivers    []project.Waiver
	seed       uint64
	programs   *programs
	containers *containers // nil in process
	whole      bool        // drills take no shortcuts

	mu          sync.Mutex
	stubs       *stub.Stubs // the declared ones, and the replies that were made up
	simulations map[*workflow.Skill]simulation
	notes       []string
}

// simulation is how a skill and its backend are run in a drill.
type simulation struct {
	protocol faults.Protocol // empty for a transform, which has no backend
	program  bool            // its own confined program runs
	proxied  bool            // the stub is also the program's HTTP proxy
	text     string          // for a prompt that no stub of the model answers
	notRun   string          // why a stub stands in for the code of a write
}

// protocols are the ways in which it can be broken.
func (r simulation) protocols() []faults.Protocol {
	if r.program && r.protocol == faults.HTTP {
		return []faults.Protocol{faults.HTTP, faults.Local}
	}
	return []faults.Protocol{r.protocol}
}

// simulationOf settles how a skill is simulated and what it replies, by the first input that it is given.
func (s *setup) simulationOf(ctx context.Context, skill *workflow.Skill, input map[string]any) simulation {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, settled := s.simulations[skill]; !settled {
		s.simulations[skill] = s.chooseSimulation(ctx, skill, input)
	}
	return s.simulations[skill]
}

// chooseOtherSimulations settles the skills that no clean run reached, so that no drill can depend on another.
func (s *setup) chooseOtherSimulations(ctx context.Context) {
	for _, subject := range s.subjects {
		for _, at := range subject.steps {
			s.simulationOf(ctx, at.skill, sampleObject(at.skill.InputSchema))
		}
	}
}

func (s *setup) chooseSimulation(ctx context.Context, skill *workflow.Skill, input map[string]any) simulation {
	spec, declared := skill.Executor, s.declared.Serves(skill.Name)
	if spec.Kind == executor.Transform {
		return simulation{}
	}
	if declared || !s.stubs.Serves(skill.Name) { // else another version of it has a reply
		s.stubs = s.stubs.With(describe(skill))
	}
	simulated := simulation{protocol: faults.Local}
	switch {
	case spec.Kind == executor.HTTP:
		simulated.protocol = faults.HTTP
	case spec.Kind == executor.MCP:
		simulated.protocol = faults.MCP
	case spec.Kind == executor.Prompt:
		simulated.protocol = faults.Model
	case spec.IsProgram() && skill.Writes():
		if simulated = s.startWriter(ctx, skill, input); simulated.program {
			return simulated
		}
	case skill.Writes():
		simulated.notRun = "it is a Go function, which cannot be confined, so only its stub ran"
	case !spec.Confined():
	case spec.UsesNetwork():
		if online := (simulation{protocol: faults.HTTP, program: true}); s.reachesStubs(ctx, skill, online, input) {
			return online
		}
		s.notes = append(s.notes, fmt.Sprintf("%s was not run, so how it handles its backend is untested: "+
			"give it a stub route, and its address as a variable.", skill.Name))
	case !declared:
		offline := simulation{protocol: faults.Local, program: true}
		tried := s.try(ctx, skill, offline, s.stubs, input)
		if tried == nil || !lacksSandbox(tried.last().failure) {
			return offline
		}
		s.notes = append(s.notes, "A made-up reply stands in for a program: "+tried.last().failure.Message)
	}
	results := resultsFor(skill, input, s.cases, s.subjects)
	if simulated.protocol == faults.Model {
		simulated.text = textOf(skill, results[max(slices.IndexFunc(results, func(result any) bool { return passes(skill, input, result) }), 0)])
	} else if !declared {
		s.stubs = s.withReply(ctx, skill, simulated, input, results)
	}
	return simulated
}

// lacksSandbox tells this machine's limit from a program that is missing or does not build, for which nothing stands in.
func lacksSandbox(why *failure.Failure) bool {
	return why != nil && why.Kind == failure.Misconfigured &&
		strings.Contains(why.Message, sandbox.ErrUnavailable.Error())
}

func (s *setup) reachesStubs(ctx context.Context, skill *workflow.Skill, online simulation, input map[string]any) bool {
	byPath := slices.ContainsFunc(s.declared.Routes(), func(route faults.Route) bool { return strings.Contains(route.Name, " /") })
	if !byPath && !s.declared.Serves(skill.Name) {
		return false
	}
	tried := s.try(ctx, skill, online, s.stubs, input)
	return tried != nil && slices.ContainsFunc(tried.ledger.Entries, func(e faults.Entry) bool { return e.Status/100 == 2 })
}

// withReply returns the stubs with the first reply that the skill accepts, or else the likeliest.
func (s *setup) withReply(ctx context.Context, skill *workflow.Skill, simulated simulation, input map[string]any, results []any) *stub.Stubs {
	with := func(body any) *stub.Stubs {
		described := describe(skill)
		described.Reply = jsonvalue.Encode(body)
		return s.stubs.With(described)
	}
	for _, result := range results {
		for _, body := range bodiesFor(skill, result) {
			if tried := s.try(ctx, skill, simulated, with(body), input); tried != nil && tried.accepted() {
				return with(body)
			}
		}
	}
	return with(bodiesFor(skill, results[0])[0])
}

// try makes one call with no fault. It returns nil if the call could not be set up.
func (s *setup) try(ctx context.Context, skill *workflow.Skill, simulated simulation, stubs *stub.Stubs, input map[string]any) *stepProxy {
	p := &stepProxy{step: skill.Name, skill: skill, simulation: simulated}
	p.private = slices.ContainsFunc(s.subjects, func(user *subject) bool {
		return user.private && slices.Contains(user.Parts(), skill)
	})
	if p.open(s, stubs, upstream{Handler: stubs}) != nil {
		return nil
	}
	defer p.close()
	first := executor.Call{Input: input, Task: taskID, Step: skill.Name, Attempt: 1}
	if skill.Writes() {
		first.IdempotencyKey = taskID
	}
	p.execute(ctx, first, skill.Manifest.Runtime.Timeout)
	return p
}

// environment reads no secret of the user's.
func (s *setup) environment() executor.Environment {
	return executor.Environment{
		Vars: s.config.Vars, Secret: func(name string) string { return "dummy-" + name }, Programs: s.programs.built,
		Privacy: s.config.Privacy, Disposable: true,
	}
}

func passes(skill *workflow.Skill, input map[string]any, result any) bool {
	_, breach := skill.CheckOutput(input, result)
	return breach == nil
}

// textOf is what a model must say to give a result.
func textOf(skill *workflow.Skill, result any) string {
	if len(skill.Manifest.OutputSchema) > 0 {
		return string(jsonvalue.Encode(result))
	}
	fields, _ := result.(map[string]any)
	if text, _ := fields["text"].(string); text != "" {
		return text
	}
	return sampleText
}

func (s *setup) currentStubs() *stub.Stubs {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stubs
}
