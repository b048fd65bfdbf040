package golden

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Bind checks each task case against what it runs, and works out what it depends on.
// stubHash identifies the declared stub of a skill, of the model for "", or all of them for "*".
func (s *Suite) Bind(library *workflow.Library, stubHash func(skill string) string) error {
	var problems problem.List
	everything := sync.OnceValue(func() string {
		all := []string{stubHash("*")}
		for _, name := range library.Catalogue.Names() {
			all = append(all, library.Find(name).Content())
		}
		return digest(strings.Join(all, ""), idLength)
	})
	for i := range s.Cases {
		c := &s.Cases[i]
		if c.Task == nil {
			continue
		}
		if c.Task.Assignment != nil {
			c.Task.bindAssignment(library, everything)
			s.warnOfUnofferedTools(c)
			continue
		}
		r := &reach{Task: c.Task, library: library}
		problems = append(problems, r.explore(c.Source)...)
		if r.textUnread && len(r.request.Input) == 0 {
			problems.Addf(c.Source,
				"%s reads no text, so it would run with no input; give input as a map of its fields", r.Target)
		} else if r.textUnread {
			s.Warnings.Addf(c.Source, "%s reads no text, so user_input only describes the case", r.Target)
		}
		if r.settle(stubHash); r.Private {
			c.Input = "" // records and baselines store it, and the text may fill a sensitive field
		}
	}
	return problems.Err()
}

// reach is what a case can get to, given its stubs.
type reach struct {
	*Task
	library *workflow.Library
	names   []string // paths, ids and skills, as a case may spell them
	skills  []*workflow.Skill
	replans bool
	// textUnread is set when the case has a text, and nothing that it runs reads one.
	textUnread bool
}

// subject is what the case is meant to run. It is empty when a planner may choose anything.
func (r *reach) subject() string {
	if r.request.Planner == engine.ByRouter {
		return r.expect.workflow
	}
	return r.Target
}

func (r *reach) explore(at problem.Position) (problems problem.List) {
	names := r.library.Catalogue.Names()
	if r.UsesModel = r.Target == ""; r.UsesModel && r.request.Text == "" {
		problems.Addf(at, "a case that is planned needs the user's text as its input")
	}
	if r.expect.workflow != "" && r.request.Planner != engine.ByRouter {
		problems.Addf(r.expect.at, "expect: workflow says what the router should choose, so it needs `plan: router`")
	}
	switch skill := r.library.Find(r.subject()); {
	case r.subject() == "":
		for _, name := range names {
			r.visit(r.library.Find(name), name, "")
		}
	case skill == nil:
		problems.Addf(r.expect.at, "%q names no workflow or skill%s", r.subject(), problem.Suggest(r.subject(), names))
		return problems
	default:
		definition, err := r.library.Alone(skill, r.request.Alone)
		if problems.Add(at, err); err != nil {
			return problems
		}
		r.skills = []*workflow.Skill{skill}
		r.walk(definition, "")
		r.textUnread = r.Target != "" && r.request.Text != "" && !definition.UsesText()
	}
	return append(problems, r.checkNames()...)
}

func (r *reach) walk(definition *workflow.Workflow, path string) {
	for i, step := range definition.Steps {
		node := &definition.Program.Nodes[i]
		r.names = append(r.names, path+node.ID, node.ID)
		r.replans = r.replans || node.OnFailure == task.Replan
		if step.Skill != nil {
			r.visit(step.Skill, node.ID, path)
		}
	}
}

func (r *reach) visit(skill *workflow.Skill, id, path string) {
	r.names = append(r.names, skill.Name)
	if !slices.Contains(r.skills, skill) {
		r.skills = append(r.skills, skill)
	}
	if r.stubFor(path+id, skill.Name) != nil {
		return
	}
	r.Called = append(r.Called, skill.Name)
	if r.UsesModel = r.UsesModel || skill.AsksModel(); skill.Inner != nil {
		r.walk(skill.Inner, path+id+"/")
	}
}

// settle fills in the fields of the task that follow from its reach.
func (r *reach) settle(stubHash func(string) string) {
	if r.subject() != "" {
		for _, skill := range r.skills {
			r.Uses = append(r.Uses, skill.Name)
		}
		r.Uses = slices.Compact(slices.Sorted(slices.Values(r.Uses)))
	}
	var depends strings.Builder
	for _, name := range r.library.Catalogue.Names() {
		if r.replans { // a new plan may use any skill
			r.visit(r.library.Find(name), name, "")
		}
		if r.replans || r.Target == "" { // a planner reads every listing
			depends.WriteString(r.library.Find(name).Hash())
		}
	}
	for _, skill := range r.skills {
		r.Private = r.Private || skill.Input.HasSensitive() || skill.Output.HasSensitive()
		r.outputs = append(r.outputs, skill.Output)
		if skill.Manifest != nil {
			depends.WriteString(skill.Content())
		}
	}
	for _, name := range r.Called {
		if depends.WriteString(stubHash(name)); r.library.Find(name).AsksModel() {
			depends.WriteString(stubHash(""))
		}
	}
	if r.replans || r.request.Planner == engine.ByModel {
		r.UsesModel = true
		depends.WriteString(stubHash(""))
	}
	r.Depends = digest(depends.String(), idLength)
}

// checkNames finds the typos that would leave a stub unused, or an expectation empty.
func (r *reach) checkNames() (problems problem.List) {
	known := slices.Compact(slices.Sorted(slices.Values(r.names)))
	check := func(what, name string, at problem.Position) {
		if !slices.Contains(known, task.WrittenPath(name)) && (!r.replans || r.library.Find(name) == nil) {
			problems.Addf(at, "%s: %s has no step or skill %q%s", what, cmp.Or(r.subject(), "the project"), name, problem.Suggest(name, known))
		}
	}
	for _, stub := range slices.Concat(r.stubs, r.fileStubs) {
		check("stubs", stub.name, stub.at)
	}
	for _, approval := range r.approvals {
		check("approvals", approval.name, approval.at)
	}
	for _, aimed := range r.faults {
		check("faults", aimed.name, aimed.at)
	}
	for _, counts := range r.ledger {
		check("ledger", counts.name, counts.at)
	}
	for _, step := range r.expect.steps {
		check("steps", step, r.expect.at)
	}
	for step := range r.expect.attempts {
		check("attempts", step, r.expect.at)
	}
	if step := r.expect.failure.Step; step != "" {
		check("failure", step, r.expect.at)
	}
	return problems
}
