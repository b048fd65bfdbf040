// Package workflow reads workflows and model-written plans, finds their mistakes before anything
// runs, and compiles them for the reducer.
package workflow

import (
	"fmt"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Workflow is a checked definition. It is never changed, so tasks share it.
type Workflow struct {
	Program *task.Program
	Steps   []Step         // one for each node of the program
	ByID    map[string]int // a step's index
	// Output is nil when the result is that of the last step to give one.
	Output *expr.Template
	// Contract is the skill whose input and output checks are the workflow's own; nil for a plan.
	Contract *Skill
	// WorstCase is explained by task.Program.WorstCase.
	WorstCase time.Duration
	// NeedsText is set when the workflow reads ${user_input}.
	NeedsText bool
	// PassesText is set when it is one skill run alone, which is handed the user's text.
	PassesText bool
}

// UsesText reports whether the user's text can have any effect on a task: a step or a new plan reads it.
func (w *Workflow) UsesText() bool {
	for i, node := range w.Program.Nodes {
		if node.OnFailure == task.Replan || node.Composite && w.Steps[i].Skill.Inner.UsesText() {
			return true
		}
	}
	return w.NeedsText || w.PassesText
}

// Paths names every step, those within composite skills as "outer/inner".
func (w *Workflow) Paths() []string {
	var paths []string
	for i, node := range w.Program.Nodes {
		if paths = append(paths, node.ID); node.Composite {
			for _, inner := range w.Steps[i].Skill.Inner.Paths() {
				paths = append(paths, node.ID+"/"+inner)
			}
		}
	}
	return paths
}

// Step is what a driver needs of a node, beyond what the reducer does.
type Step struct {
	At      problem.Position
	Skill   *Skill
	Version *semver.Constraints // nil takes any
	When    *expr.Expr
	Inputs  *expr.Template // nil passes the task's input on
	Locks   []string
	// Placeholder stands for the step's data when the task goes on without it.
	Placeholder any

	ForEach  *expr.Template // the list of a loop
	Question *expr.Template // of an approval, or the text of a fail step
	Arms     []*expr.Expr   // of a branch; nil for the arm that always applies
	Join     Join           // of a group
}

// Join says how a group's results become one.
type Join struct {
	OnConflict Conflict `json:"on_conflict"`
	Require    *int     `json:"require"` // the fewest members that must not be gaps; 1 by default
}

// Conflict is the rule for a field on which two members of a group disagree.
type Conflict string

// The rules. First and last go by the order written, never by who answered first.
const (
	FailOnConflict Conflict = "fail"
	FirstWins      Conflict = "first"
	LastWins       Conflict = "last"
	Collect        Conflict = "collect" // the field becomes a list of every member's value
)

// UnmarshalText accepts the name of a rule.
func (c *Conflict) UnmarshalText(text []byte) error {
	names := []string{string(FailOnConflict), string(FirstWins), string(LastWins), string(Collect)}
	if *c = Conflict(text); !slices.Contains(names, string(text)) {
		return fmt.Errorf("unknown rule %q%s", text, problem.Suggest(string(text), names))
	}
	return nil
}

// Policy is the project's defaults, which a manifest and then a step override.
type Policy struct {
	Timeout time.Duration
	Retries int           // of a safe_retry skill
	Backoff time.Duration // before the first retry; it doubles, and up to half of it is added as jitter
}

// DefaultPolicy allows 30 s, and two retries after 2 s and 4 s plus up to 1 s.
func DefaultPolicy() Policy {
	return Policy{Timeout: 30 * time.Second, Retries: 2, Backoff: 2 * time.Second}
}

// The names that every expression in a workflow may use, beside the ids of earlier steps.
const (
	InputName = "input"
	TextName  = "user_input"
	TaskName  = "task"
	VarsName  = "vars"
)

// The names that a loop adds, in its inputs, fallbacks and undos.
const (
	ItemName  = "item"
	IndexName = "index"
)
