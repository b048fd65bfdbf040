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
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// stage is what all the drills of a project share.
type stage struct {
	config   engine.Config
	declared *stub.Stubs
	cases    []golden.Case
	subjects []*subject
	seed     uint64
	programs *programs
	hosts    *hosts // nil in process

	mu    sync.Mutex
	stubs *stub.Stubs // the declared ones, and the replies that were made up
	roles map[*workflow.Skill]role
	notes []string
}

// role is how a skill is played.
type role struct {
	protocol faults.Protocol // empty for a transform, which has no backend
	program  bool            // its own confined program runs
	text     string          // for a prompt that no stub of the model answers
}

// protocols are the ways in which it can be broken.
func (r role) protocols() []faults.Protocol {
	if r.program && r.protocol == faults.HTTP {
		return []faults.Protocol{faults.HTTP, faults.Local}
	}
	return []faults.Protocol{r.protocol}
}

// cast settles a skill's role and reply, by the first input that it is given.
func (s *stage) cast(ctx context.Context, skill *workflow.Skill, input map[string]any) role {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, settled := s.roles[skill]; !settled {
		s.roles[skill] = s.audition(ctx, skill, input)
	}
	return s.roles[skill]
}

// castTheRest settles the skills that no clean run reached, so that no drill can depend on another.
func (s *stage) castTheRest(ctx context.Context) {
	for _, subject := range s.subjects {
		for _, at := range subject.sites {
			s.cast(ctx, at.skill, sampleObject(at.skill.InputSchema))
		}
	}
}

func (s *stage) audition(ctx context.Context, skill *workflow.Skill, input map[string]any) role {
	spec, declared := skill.Executor, s.declared.Serves(skill.Name)
	if spec.Kind == executor.Transform {
		return role{}
	}
	if declared || !s.stubs.Serves(skill.Name) { // else another version of it has a reply
		s.stubs = s.stubs.With(describe(skill))
	}
	played := role{protocol: faults.Local}
	switch {
	case spec.Kind == executor.HTTP:
		played.protocol = faults.HTTP
	case spec.Kind == executor.MCP:
		played.protocol = faults.MCP
	case spec.Kind == executor.Prompt:
		played.protocol = faults.Model
	case !spec.Confined():
	case spec.UsesNetwork():
		if online := (role{protocol: faults.HTTP, program: true}); s.reachesStubs(ctx, skill, online, input) {
			return online
		}
		s.notes = append(s.notes, fmt.Sprintf("%s was not run, so how it handles its backend is untested: give it a stub route, and its address as a variable.", skill.Name))
	case !declared:
		offline := role{protocol: faults.Local, program: true}
		tried := s.try(ctx, skill, offline, s.stubs, input)
		if tried == nil || tried.last().failure == nil || tried.last().failure.Kind != failure.Misconfigured {
			return offline
		}
		s.notes = append(s.notes, "A made-up reply stands in for a program: "+tried.last().failure.Message)
	}
	results := resultsFor(skill, input, s.cases, s.subjects)
	if played.protocol == faults.Model {
		played.text = textOf(skill, results[max(slices.IndexFunc(results, func(result any) bool { return passes(skill, input, result) }), 0)])
	} else if !declared {
		s.stubs = s.withReply(ctx, skill, played, input, results)
	}
	return played
}

func (s *stage) reachesStubs(ctx context.Context, skill *workflow.Skill, online role, input map[string]any) bool {
	byPath := slices.ContainsFunc(s.declared.Routes(), func(route faults.Route) bool { return strings.Contains(route.Name, " /") })
	if !byPath && !s.declared.Serves(skill.Name) {
		return false
	}
	tried := s.try(ctx, skill, online, s.stubs, input)
	return tried != nil && slices.ContainsFunc(tried.ledger.Entries, func(e faults.Entry) bool { return e.Status/100 == 2 })
}

// withReply returns the stubs with the first reply that the skill accepts, or else the likeliest.
func (s *stage) withReply(ctx context.Context, skill *workflow.Skill, played role, input map[string]any, results []any) *stub.Stubs {
	with := func(body any) *stub.Stubs {
		described := describe(skill)
		described.Reply = jsonvalue.Encode(body)
		return s.stubs.With(described)
	}
	for _, result := range results {
		for _, body := range bodiesFor(skill, result) {
			if tried := s.try(ctx, skill, played, with(body), input); tried != nil && tried.accepted() {
				return with(body)
			}
		}
	}
	return with(bodiesFor(skill, results[0])[0])
}

// try makes one call with no fault. It returns nil if the call could not be set up.
func (s *stage) try(ctx context.Context, skill *workflow.Skill, played role, stubs *stub.Stubs, input map[string]any) *post {
	p := &post{step: skill.Name, skill: skill, role: played, private: true}
	if p.open(s, stubs, host{Handler: stubs}) != nil {
		return nil
	}
	defer p.close()
	p.execute(ctx, executor.Call{Input: input, Task: taskID, Attempt: 1}, skill.Manifest.Runtime.Timeout)
	return p
}

// environment reads no secret of the user's.
func (s *stage) environment() executor.Environment {
	return executor.Environment{Vars: s.config.Vars, Secret: func(name string) string { return "dummy-" + name }, Programs: s.programs.built}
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

func (s *stage) currentStubs() *stub.Stubs {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stubs
}
