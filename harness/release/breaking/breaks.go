package breaking

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// outputStep stands in a Break for the workflow's output.
const outputStep = "output"

// effect is what the change means for those who call a skill.
type effect struct {
	inputs, outputs []schema.Difference // those that break
	fails           bool                // it is a workflow that is broken whatever its caller does
}

// search follows a change outwards, through the workflows that run the skill.
type search struct {
	before   *workflow.Skill
	after    *workflow.Skill
	change   effect
	mistakes map[*workflow.Skill][]workflow.Mistake
	effects  map[*workflow.Skill]effect
	found    []Break
}

func breaks(library *workflow.Library, before, after *workflow.Skill, change effect) []Break {
	s := &search{before: before, after: after, change: change, mistakes: library.MistakesSince(before, after), effects: map[*workflow.Skill]effect{}}
	for _, composite := range library.Composites() {
		s.effectOn(composite)
	}
	slices.SortFunc(s.found, func(a, b Break) int {
		return cmp.Or(cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.At.Path, b.At.Path), cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(a.Step, b.Step))
	})
	return s.found
}

func (s *search) effectOn(skill *workflow.Skill) effect {
	switch {
	case skill == nil:
		return effect{}
	case skill.Name == s.after.Name && skill.Version == s.after.Version:
		return s.change
	case skill.Inner == nil:
		return effect{}
	}
	if known, ok := s.effects[skill]; ok {
		return known
	}
	v := &visit{search: s, skill: skill}
	for _, mistake := range s.mistakes[skill] {
		v.add(mistake.Step, mistake.At, "no longer loads: "+mistake.Message)
	}
	if wrapped := skill.Wrapped(); wrapped != nil {
		v.wrapper(wrapped)
	} else {
		v.steps()
	}
	s.found, s.effects[skill] = append(s.found, v.own...), v.result
	return v.result
}

// affected returns a step's skill, or nil if its constraint shuts out the earlier version: it was written for the new one.
func (s *search) affected(step workflow.Step) *workflow.Skill {
	if step.Skill != nil && step.Skill.Name == s.after.Name && !workflow.Meets(s.before.Version, step.Version) {
		return nil
	}
	return step.Skill
}

// visit finds the breaks of one workflow.
type visit struct {
	*search
	skill  *workflow.Skill
	own    []Break
	result effect
}

// add notes why a step breaks, and with it the workflow.
func (v *visit) add(step string, at problem.Position, reasons ...string) {
	v.result.fails = v.result.fails || len(reasons) > 0
	v.note(step, at, reasons)
}

// note keeps one Break for each step.
func (v *visit) note(step string, at problem.Position, reasons []string) {
	for _, why := range reasons {
		i := slices.IndexFunc(v.own, func(b Break) bool { return b.Step == step })
		if i < 0 {
			v.own = append(v.own, Break{Workflow: v.skill.Name, Step: step, Why: why, At: at})
		} else if !strings.Contains(v.own[i].Why, why) {
			v.own[i].Why += "; " + why
		}
	}
}

func (v *visit) steps() {
	flow := v.skill.Inner
	for i, step := range flow.Steps {
		id, called := flow.Program.Nodes[i].ID, v.effectOn(v.affected(step))
		if called.fails {
			v.add(id, step.At, "runs "+step.Skill.Name+", which breaks")
		}
		for _, d := range called.inputs {
			if hurts(step, d) {
				v.add(id, step.At, reason(verbFor(d), step.Skill, "input", d))
			}
		}
		for _, path := range pathsRead(step) {
			v.add(id, step.At, v.reading(path)...)
		}
	}
	for _, reference := range flow.Output.References() {
		v.add(outputStep, reference.At, v.reading(reference.Path)...)
	}
	if flow.Output == nil && len(flow.Steps) > 0 {
		last, _ := lastToGive(flow, 0)
		for _, i := range last {
			for _, source := range v.suppliers(flow, i) {
				v.handOn(source, flow.Steps[i].At)
			}
		}
	}
}

// wrapper checks a skill whose executor is a workflow: it passes its input in, and the result out.
func (v *visit) wrapper(wrapped *workflow.Skill) {
	at, called := v.skill.Executor.At, v.effectOn(wrapped)
	if called.fails {
		v.add("", at, "runs "+wrapped.Name+", which breaks")
	}
	for _, d := range called.inputs {
		given := len(d.Path) == 1 && (slices.Contains(v.skill.Input.Required(), d.Path[0]) || hasField(v.skill.Input.Fill(map[string]any{}), d.Path[0]))
		if d.WhenAbsent && !given || !d.WhenAbsent && mayHold(v.skill.Input, d) {
			v.note("", at, []string{reason(verbFor(d), wrapped, "input", d)})
			v.result.inputs = append(v.result.inputs, d)
		}
	}
	v.handOn(wrapped, at)
}

// handOn follows a result that becomes the workflow's own. With no schema to refuse it, only the
// callers that read what broke are broken.
func (v *visit) handOn(source *workflow.Skill, at problem.Position) {
	for _, d := range v.effectOn(source).outputs {
		if mayHold(v.skill.Output, d) {
			v.note(outputStep, at, []string{reason("returns", source, "output", d)})
			v.result.outputs = append(v.result.outputs, d)
			v.result.fails = v.result.fails || v.skill.Output != nil
		}
	}
}

// reading says what is broken in the part of a step's result that a path reads.
func (v *visit) reading(path []string) (reasons []string) {
	data := []string{"output", "data"}
	i, isStep := v.skill.Inner.ByID[path[0]]
	depth := min(len(path)-1, len(data))
	if !isStep || !slices.Equal(path[1:1+depth], data[:depth]) {
		return nil
	}
	within := path[1+depth:]
	if len(within) > 0 && v.skill.Inner.Program.Nodes[i].IsLoop() {
		if _, isIndex := jsonvalue.Index(within[0]); isIndex { // a loop's data is a list of its skill's results
			within = within[1:]
		}
	}
	for _, source := range v.suppliers(v.skill.Inner, i) {
		for _, d := range v.effectOn(source).outputs {
			if overlaps(within, d) {
				reasons = append(reasons, reason("reads", source, "output", d))
			}
		}
	}
	return reasons
}

func verbFor(d schema.Difference) string {
	if d.WhenAbsent {
		return "may leave out"
	}
	return "passes"
}

func reason(verb string, of *workflow.Skill, side string, d schema.Difference) string {
	return verb + " " + pathText(side, d) + " of " + of.Name + ", which " + d.What
}
