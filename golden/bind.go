package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Bind checks each task case against what it runs, and works out what it depends on.
// stubHash identifies the declared stub of a skill, or of the model for "".
func (s *Suite) Bind(library *workflow.Library, stubHash func(skill string) string) error {
	var problems problem.List
	s.Cases = slices.DeleteFunc(s.Cases, func(c Case) bool {
		if c.Task == nil {
			return false
		}
		mistakes := c.Task.bind(library, stubHash, c.Source)
		if len(mistakes) > 0 && c.Task.lenient && library.Find(c.Task.Target).Executor == nil {
			// Another tool's tests must not stop a routing run.
			s.Warnings.Addf(problem.Position{Path: c.Source.Path}, "not run: %s", mistakes[0].Message)
			return true
		}
		problems = append(problems, mistakes...)
		return false
	})
	return problems.Err()
}

// reach is what a case can get to, given its stubs.
type reach struct {
	*Task
	steps  []string // paths, ids and skill names, as stubs and approvals may spell them
	skills []*workflow.Skill
}

func (t *Task) bind(library *workflow.Library, stubHash func(string) string, at problem.Position) problem.List {
	var problems problem.List
	r := &reach{Task: t}
	if t.Target == "" {
		if t.UsesModel = true; t.request.Text == "" {
			problems.Addf(at, "a case that is planned needs the user's text as its input")
		}
		for _, name := range library.Catalogue.Names() {
			r.visit(library.Find(name), name, "")
		}
	} else {
		skill := library.Find(t.Target)
		definition, err := library.Alone(skill, t.request.Alone)
		if problems.Add(at, err); err != nil {
			return problems
		}
		r.skills = []*workflow.Skill{skill}
		r.walk(definition, "")
		problems = t.checkNames(r, definition)
	}
	var depends strings.Builder
	for _, skill := range r.skills {
		t.Uses = append(t.Uses, skill.Name)
		t.Private = t.Private || skill.Input.HasSensitive() || skill.Output.HasSensitive()
		if depends.WriteString(stubHash(skill.Name)); t.Target == "" {
			depends.WriteString(skill.Hash())
		}
		if skill.Manifest != nil {
			depends.WriteString(skill.Digest())
		}
	}
	if t.UsesModel {
		depends.WriteString(stubHash(""))
	}
	slices.Sort(t.Uses)
	t.Uses, t.Depends = slices.Compact(t.Uses), digest(depends.String(), idLength)
	return problems
}

func (r *reach) walk(definition *workflow.Workflow, path string) {
	for i, step := range definition.Steps {
		node := &definition.Program.Nodes[i]
		r.steps = append(r.steps, path+node.ID, node.ID)
		r.UsesModel = r.UsesModel || node.OnFailure == task.Replan
		if step.Skill != nil {
			r.visit(step.Skill, node.ID, path)
		}
	}
}

func (r *reach) visit(skill *workflow.Skill, id, path string) {
	r.steps = append(r.steps, skill.Name)
	if !slices.Contains(r.skills, skill) {
		r.skills = append(r.skills, skill)
	}
	if find(r.stubs, path+id, skill.Name) != nil {
		return
	}
	if r.UsesModel = r.UsesModel || skill.AsksModel(); skill.Inner != nil {
		r.walk(skill.Inner, path+id+"/")
	}
}

func (t *Task) checkNames(r *reach, definition *workflow.Workflow) problem.List {
	var problems problem.List
	replans := slices.ContainsFunc(definition.Program.Nodes, func(n task.Node) bool { return n.OnFailure == task.Replan })
	check := func(what, name string, at problem.Position) {
		if !replans && !slices.Contains(r.steps, name) {
			problems.Addf(at, "%s: %s has no step or skill %q%s", what, t.Target, name, problem.Suggest(name, slices.Compact(slices.Sorted(slices.Values(r.steps)))))
		}
	}
	for _, stub := range t.stubs {
		check("stubs", stub.name, stub.at)
	}
	for _, approval := range t.approvals {
		check("approvals", approval.name, approval.at)
	}
	for _, step := range t.expect.steps {
		check("steps", step, t.expect.at)
	}
	for step := range t.expect.attempts {
		check("attempts", step, t.expect.at)
	}
	if step := t.expect.failure.Step; step != "" {
		check("failure", step, t.expect.at)
	}
	return problems
}
