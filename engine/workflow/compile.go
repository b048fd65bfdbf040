package workflow

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const (
	mostSteps    = 1000
	defaultLimit = 8 // members of a group at once
)

var stepID = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)

// compiler turns one workflow's text into nodes.
type compiler struct {
	*Workflow
	library  *Library
	offered  []string // the skills that a plan may use; nil for a file
	names    []string // that an expression may mention
	problems problem.List
	// uses maps a step to those it refers to or depends on, and early lists the uses that come too soon.
	uses  map[string][]string
	early []use
	loop  int // the step whose item is in scope, or None
}

// past is what has happened by the time that a step starts.
type past struct {
	ended map[string]bool // steps that have ended, or were passed over
	ran   map[string]bool // skills that have run, on every way here
}

func (p past) clone() past { return past{maps.Clone(p.ended), maps.Clone(p.ran)} }

func (l *Library) compile(name string, written *body, contract *Skill, offered []string) (*Workflow, problem.List) {
	c := &compiler{
		Workflow: &Workflow{Program: &task.Program{Workflow: name}, ByID: map[string]int{}, Contract: contract},
		library:  l, offered: offered, names: givenNames(), uses: map[string][]string{}, loop: task.None,
	}
	for _, step := range written.Steps {
		c.collectIDs(step)
	}
	if len(c.ids()) > mostSteps {
		return c.Workflow, problem.List{problem.New(written.Steps[0].At, "more than the limit of %d steps", mostSteps)}
	}
	before := past{ended: map[string]bool{}, ran: map[string]bool{}}
	if contract != nil {
		for _, required := range contract.Manifest.Requires {
			before.ran[required] = true // whoever calls the workflow is held to this
		}
	}
	c.sequence(written.Steps, task.None, before)
	if written.Output != nil {
		c.Output = c.template(written.Output, "", before)
		if contract != nil {
			c.checkFields(c.Output, written.Output, contract.Output, "output", "the workflow's output_schema")
		}
	}
	c.reportEarlyUses()
	if len(c.problems) == 0 {
		c.timeWorstCase()
		if most := time.Duration(written.MaxSeconds); most > 0 && c.WorstCase > most {
			c.problems.Addf(written.maxSecondsAt, "with its timeouts and retries the workflow can take %s, and max_seconds allows %s", c.WorstCase, most)
		}
	}
	return c.Workflow, c.problems
}

func givenNames() []string { return []string{InputName, TextName, TaskName, VarsName} }

// ids are those of every step, compiled yet or not.
func (c *compiler) ids() []string { return c.names[len(givenNames()):] }

func (w *Workflow) timeWorstCase() {
	w.WorstCase = w.Program.WorstCase(func(node int) time.Duration { return w.Steps[node].Skill.Inner.WorstCase })
}

// collectIDs lets a reference to a later step be reported as that, rather than as an unknown name.
func (c *compiler) collectIDs(step *document.Node) {
	if step == nil {
		return
	}
	if id := step.Get("id"); id != nil && stepID().MatchString(id.Text) && !slices.Contains(c.names, id.Text) {
		c.names = append(c.names, id.Text)
	}
	for _, key := range []string{"parallel", "branches", "steps"} {
		if list := step.Get(key); list != nil {
			for _, inner := range list.Items {
				c.collectIDs(inner)
			}
		}
	}
	c.collectIDs(step.Get("on_failure").Get("fallback"))
}

// sequence compiles steps that run in order, and returns the first. It adds them to before.
func (c *compiler) sequence(steps []*document.Node, parent int, before past) int {
	first, previous := task.None, task.None
	for _, node := range steps {
		i := c.step(node, parent, before, false)
		if previous == task.None {
			first = i
		} else {
			c.node(previous).Next = i
		}
		previous = i
	}
	return first
}

func (c *compiler) node(i int) *task.Node { return &c.Program.Nodes[i] }

func (c *compiler) add(written *writtenStep, parent int) int {
	i := len(c.Steps)
	switch earlier, taken := c.ByID[written.ID]; {
	case !stepID().MatchString(written.ID):
		c.problems.Addf(written.At, "a step needs an id of letters, digits and underscores, not %q", written.ID)
	case slices.Contains(givenNames(), written.ID):
		c.problems.Addf(written.At, "%q is reserved, so it cannot be a step's id", written.ID)
	case taken:
		c.problems.Addf(written.At, "step %s is also on line %d", written.ID, c.Steps[earlier].At.Line)
	default:
		c.ByID[written.ID] = i
	}
	c.Steps = append(c.Steps, Step{At: written.At})
	c.Program.Nodes = append(c.Program.Nodes, task.Node{ID: written.ID, Parent: parent, Next: task.None, Fallback: task.None, OnFailure: task.Fail})
	return i
}

func (c *compiler) step(node *document.Node, parent int, before past, inGroup bool) int {
	written := &writtenStep{At: node.At}
	for _, mistake := range document.Decode(node, written) {
		c.problems.Addf(mistake.At, "step %s: %s", written.ID, mistake.Message)
	}
	kind := c.kindOf(node, written)
	if kind == task.SkillNode {
		written = c.withVersionMet(written)
	}
	i := c.add(written, parent)
	c.node(i).Kind = kind
	c.opening(i, written, before)
	if inGroup && kind != task.SkillNode {
		c.problems.Addf(node.At, "step %s: a parallel group holds only skills; make a workflow of anything more", written.ID)
	}
	switch kind {
	case task.SkillNode:
		if written.ForEach != nil {
			c.openLoop(i, written, before, inGroup)
			defer func() { c.loop = task.None }()
		}
		c.skillStep(i, written, before, inGroup)
		c.undo(i, written, before)
	case task.FailNode:
		c.Steps[i].Question = c.template(written.Fail, written.ID, before)
	case task.ApprovalNode:
		c.node(i).Timeout = time.Duration(written.Expires)
		c.Steps[i].Question = c.template(written.Approval, written.ID, before)
	case task.GroupNode:
		c.group(i, written, before)
	case task.BranchNode:
		c.branch(i, written, before)
	}
	c.recovery(i, written, before, inGroup)
	before.ended[written.ID] = true
	c.noteRun(i, before)
	return i
}

// opening compiles what any kind of step may start with.
func (c *compiler) opening(i int, written *writtenStep, before past) {
	c.Steps[i].When = c.condition(written.When, written.ID, before)
	for _, dependency := range written.DependsOn {
		if !slices.Contains(c.ids(), dependency.Text) {
			c.problems.Addf(dependency.At, "step %s: depends_on names no step: %s%s", written.ID, dependency.Quoted(),
				problem.Suggest(dependency.Text, c.ids()))
		} else {
			c.use(use{by: written.ID, of: dependency.Text, at: dependency.At}, before)
		}
	}
}

// kindOf also refuses the keys that mean nothing for that kind.
func (c *compiler) kindOf(node *document.Node, written *writtenStep) task.NodeKind {
	keys := map[task.NodeKind]string{
		task.SkillNode: "version inputs max_retries placeholder resource_lock requires on_failure " +
			"timeout_seconds undo for_each",
		task.ApprovalNode: "expires_seconds",
		task.FailNode:     "",
		task.GroupNode:    "limit join placeholder on_failure timeout_seconds",
		task.BranchNode:   "",
	}
	kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), func(kind task.NodeKind) bool { return node.Get(string(kind)) == nil })
	if len(kinds) != 1 {
		c.problems.Addf(node.At, "step %s needs exactly one of skill, approval, parallel, branches and fail", written.ID)
		return ""
	}
	all := keys[task.SkillNode] + " limit join max_items expires_seconds"
	if written.ForEach != nil {
		keys[task.SkillNode] += " limit max_items"
	}
	for key := range strings.FieldsSeq(all) {
		if given := node.Get(key); given != nil && !slices.Contains(strings.Fields(keys[kinds[0]]), key) {
			c.problems.Addf(given.At, "step %s: %s has no effect on a step with %s; remove it",
				written.ID, key, kinds[0])
		}
	}
	return kinds[0]
}

func (c *compiler) branch(i int, written *writtenStep, before past) {
	if len(written.Branches) == 0 {
		c.problems.Addf(written.At, "step %s has no branches", written.ID)
	}
	var arms []past
	for n, arm := range written.Branches {
		if arm.When == nil && n < len(written.Branches)-1 {
			c.problems.Addf(arm.At, "step %s: only the last branch may have no `when`", written.ID)
		}
		c.Steps[i].Arms = append(c.Steps[i].Arms, c.condition(arm.When, written.ID, before))
		within := before.clone()
		first := c.sequence(arm.Steps, i, within)
		c.node(i).Children = append(c.node(i).Children, first)
		arms = append(arms, within)
	}
	always := len(arms) > 0 && written.When == nil && written.Branches[len(arms)-1].When == nil
	for _, arm := range arms {
		maps.Copy(before.ended, arm.ended)
		for skill := range arm.ran {
			if always && !slices.ContainsFunc(arms, func(other past) bool { return !other.ran[skill] }) {
				before.ran[skill] = true
			}
		}
	}
}

func (c *compiler) group(i int, written *writtenStep, before past) {
	c.node(i).Timeout, c.node(i).Limit, c.Steps[i].Join = time.Duration(written.Timeout), defaultLimit, written.Join
	if written.Limit != nil {
		c.node(i).Limit = *written.Limit
	}
	if require := written.Join.Require; len(written.Parallel) == 0 || c.node(i).Limit < 1 || require != nil && (*require < 0 || *require > len(written.Parallel)) {
		c.problems.Addf(written.At, "step %s needs steps under parallel, a limit of 1 or more, and a join.require "+
			"from 0 to the number of those steps", written.ID)
	}
	ended, givers := map[string]bool{}, map[string]string{}
	for _, node := range written.Parallel {
		beside := before.clone()
		member := c.step(node, i, beside, true)
		c.node(i).Children = append(c.node(i).Children, member)
		maps.Copy(ended, beside.ended)
		if c.Steps[member].Skill == nil {
			continue
		}
		for _, field := range c.Steps[member].Skill.Output.Fields() {
			if other, shared := givers[field]; shared && written.Join.OnConflict == "" {
				c.problems.Addf(node.At, "steps %s and %s both give %q; say what happens when they disagree, with join: {on_conflict: first, last, collect or fail}", other, c.node(member).ID, field)
			}
			givers[field] = c.node(member).ID
		}
	}
	maps.Copy(before.ended, ended)
}
