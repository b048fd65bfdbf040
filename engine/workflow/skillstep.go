package workflow

import (
	"cmp"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// MostRetries bounds max_retries.
const MostRetries = 10

func (c *compiler) constraint(written *writtenStep) *semver.Constraints {
	if written.Version == nil {
		return nil
	}
	constraint, err := semver.NewConstraint(written.Version.Text)
	if err != nil {
		c.problems.Addf(written.Version.At, `step %s: version %s is not a constraint, such as ">=1.2.0" or "^1.2"`,
			written.ID, written.Version.Quoted())
	}
	return constraint
}

func (c *compiler) skillStep(i int, written *writtenStep, before past, inGroup bool) {
	at := written.Skill.At
	if written.Skill.IsCollection() {
		c.problems.Addf(at, "step %s: skill must be a skill's name, not %s", written.ID, written.Skill.Kind)
		return
	}
	name, err := c.library.Catalogue.ResolveNear(written.Skill.Text, at.Path)
	if err != nil {
		c.problems.Addf(at, "step %s: %v", written.ID, err)
		return
	}
	inputs := cmp.Or(written.Inputs, &document.Node{Kind: document.Map, At: written.At})
	if inputs.Kind == document.Null {
		inputs = &document.Node{Kind: document.Map, At: inputs.At}
	}
	c.Steps[i].Inputs = c.template(inputs, written.ID, before)
	if c.offered != nil && !slices.Contains(c.offered, name) {
		c.problems.Addf(at, "step %s: unknown skill %q%s", written.ID, name, problem.Suggest(name, c.offered))
		return
	}
	c.Steps[i].Version = c.constraint(written)
	skill := c.library.part("step "+written.ID, name, at, c.Steps[i].Version, &c.problems)
	if skill == nil || skill.Manifest == nil {
		return
	}
	c.library.bind(c.node(i), &c.Steps[i], skill, written)
	c.checkFields(c.Steps[i].Inputs, inputs, skill.Input, "step "+written.ID, name)
	c.NeedsText = c.NeedsText || skill.Inner != nil && skill.Inner.NeedsText && inputs.Get(TextName) == nil
	if retries := written.MaxRetries; retries != nil && (*retries < 0 || *retries > MostRetries) {
		c.problems.Addf(written.At, "step %s: max_retries must be from 0 to %d", written.ID, MostRetries)
	} else if retries != nil && *retries > c.node(i).Retries {
		c.problems.Addf(written.At, "step %s: %s is not safe_retry, so it cannot be retried; "+
			"remove max_retries, or mark the skill safe_retry", written.ID, name)
	}
	for _, required := range slices.Concat(skill.Manifest.Requires, written.Requires) {
		if !before.ran[required] {
			c.problems.Addf(at, "step %s: %s must come after %s, in a step that cannot be skipped or replaced", written.ID, name, required)
		}
	}
	if inGroup && slices.ContainsFunc(skill.Parts(), needsCare) {
		c.problems.Addf(at, "step %s: %s has side effects or may need a person, and a parallel group holds only read-only steps", written.ID, name)
	}
}

func needsCare(s *Skill) bool {
	return s.Writes() || s.Scope == skills.ScopeProduction || s.Inner != nil && slices.ContainsFunc(s.Inner.Program.Nodes, func(n task.Node) bool {
		return n.Kind == task.ApprovalNode || n.OnFailure == task.Escalate || n.OnFailure == task.Replan
	})
}

// bind settles a step's policy: the step over the manifest over the project.
func (l *Library) bind(node *task.Node, step *Step, skill *Skill, written *writtenStep) {
	runtime := skill.Manifest.Runtime
	step.Skill, step.Locks = skill, slices.Concat(skill.Manifest.Locks, written.Locks)
	node.Skill, node.Version, node.Composite = skill.Name, skill.Version, skill.Inner != nil
	node.StandsIn = written.standsIn
	node.UndoesWithin = node.Composite && slices.ContainsFunc(skill.Inner.Program.Nodes, func(n task.Node) bool {
		return n.Undo != 0 || n.UndoesWithin
	})
	node.NeedsApproval = skill.Scope == skills.ScopeProduction
	node.Timeout = cmp.Or(time.Duration(written.Timeout), runtime.Timeout)
	for _, part := range skill.Parts() {
		if part.Writes() {
			node.Writes = append(node.Writes, part.Name)
		}
		// A composite that holds any lock takes its parts' too, all at once, so that it never waits while holding one.
		for j := 0; len(step.Locks) > 0 && part.Inner != nil && j < len(part.Inner.Steps); j++ {
			step.Locks = append(step.Locks, part.Inner.Steps[j].Locks...)
		}
	}
	slices.Sort(step.Locks)
	if step.Locks = slices.Compact(step.Locks); node.Composite {
		return // its own steps have timeouts and retries
	}
	node.Timeout = cmp.Or(node.Timeout, l.policy.Timeout)
	if runtime.RetryPolicy == skills.SafeRetry {
		node.Retries, node.Backoff = *cmp.Or(written.MaxRetries, runtime.MaxRetries, &l.policy.Retries), l.policy.Backoff
	}
}

var notInID = lazy.Regexp(`\W`)

func (l *Library) singleStep(skill *Skill) *Workflow {
	id := notInID().ReplaceAllString(skill.Name, "_")
	node := task.Node{ID: id, Kind: task.SkillNode, Parent: task.None, Next: task.None, Fallback: task.None, OnFailure: task.Fail}
	step := Step{At: skill.Source}
	l.bind(&node, &step, skill, &writtenStep{})
	w := &Workflow{Program: &task.Program{Workflow: skill.Name, Nodes: []task.Node{node}}, Steps: []Step{step}, ByID: map[string]int{id: 0}}
	w.NeedsText = skill.Inner != nil && skill.Inner.NeedsText
	w.PassesText = skill.Executor.TakesText()
	w.timeWorstCase()
	return w
}

// noteRun records the skills that are sure to have run once a step has ended.
func (c *compiler) noteRun(i int, before past) {
	if c.certain(i) {
		for _, skill := range c.surelyRuns(i) {
			before.ran[skill] = true
		}
	}
}

// certain reports whether the task cannot get past a step unless the step succeeded.
func (w *Workflow) certain(i int) bool {
	choice := w.Program.Nodes[i].OnFailure
	return w.Steps[i].When == nil && w.Steps[i].ForEach == nil && (choice == task.Fail || choice == task.Replan)
}

func (w *Workflow) surelyRuns(i int) []string {
	var names []string
	node, skill := &w.Program.Nodes[i], w.Steps[i].Skill
	if node.Kind == task.GroupNode {
		for _, member := range node.Children {
			if w.certain(member) {
				names = append(names, w.surelyRuns(member)...)
			}
		}
	}
	if skill == nil {
		return names
	}
	// A workflow that plans again may end well without any of its steps.
	keepsPlan := skill.Inner != nil && !slices.ContainsFunc(skill.Inner.Program.Nodes, func(n task.Node) bool { return n.OnFailure == task.Replan })
	for j := 0; keepsPlan && j != task.None && j < len(skill.Inner.Steps); j = skill.Inner.Program.Nodes[j].Next {
		if skill.Inner.certain(j) {
			names = append(names, skill.Inner.surelyRuns(j)...)
		}
	}
	return append(names, skill.Name)
}
