package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// Trace is all that may be shown or stored of a task: sensitive fields are masked throughout.
// It takes in the tasks of composite steps, whose steps are named "outer/inner".
type Trace struct {
	ID       string         `json:"id"`
	Workflow string         `json:"workflow,omitempty"`
	State    task.StateName `json:"state"`
	Output   any            `json:"output"`
	Degraded bool           `json:"degraded"`
	Notices  []task.Notice  `json:"notices,omitempty"`
	Failure  *task.Report   `json:"failure,omitempty"`
	Advice   string         `json:"advice,omitempty"`
	InDoubt  []string       `json:"in_doubt,omitempty"` // writes that may or may not have happened
	Question *Question      `json:"question,omitempty"`
	// EndsAs is the state that the task will end in, while its writes are being undone. Failure then has the cause.
	EndsAs task.StateName `json:"ends_as,omitempty"`
	Undone []string       `json:"undone,omitempty"` // the steps whose writes were undone since any retry, in that order

	Steps    []StepTrace       `json:"steps"` // those that started, in the order written
	Attempts []Attempt         `json:"attempts,omitempty"`
	Events   []task.Transition `json:"events,omitempty"`
	Data     map[string]any    `json:"data,omitempty"` // by the ids that events give
}

// ItemStep is the Kind, in a trace, of one item of a loop, such as "restock[0]".
const ItemStep task.NodeKind = "item"

// StepTrace is where one step stands.
type StepTrace struct {
	ID       string        `json:"id"`
	Kind     task.NodeKind `json:"kind"`
	Skill    string        `json:"skill,omitempty"`
	Version  string        `json:"version,omitempty"`
	Status   task.Status   `json:"status"`
	Attempts int           `json:"attempts,omitempty"`
	Result   string        `json:"result,omitempty"` // an id
}

// Question is what a person must decide.
type Question struct {
	task.Ticket
	// ID tells this question from the task's others, so that an answer cannot land on a later one.
	ID string `json:"id,omitempty"`
	// Subject is a skill's exact inputs, or the text of an approval step.
	Subject     any      `json:"subject,omitempty"`
	SideEffects []string `json:"side_effects,omitempty"`
}

// State is the name of the task's state.
func (t *Task) State() task.StateName { return t.state.Name }

// Output is the result of a task that is done, with nothing masked.
func (t *Task) Output() any { return t.data[t.state.Result] }

// Mask hides, in any text, the sensitive values that the task has met.
func (t *Task) Mask(text string) string { return t.private.masker().Text(text) }

// Says reports whether a message of the task's trace holds a text, or did before it was masked.
func (t *Task) Says(message, text string) bool {
	maskedAlike := func(hide *secret.Masker) bool { return strings.Contains(message, t.Mask(hide.Text(text))) }
	return strings.Contains(message, text) || maskedAlike(nothingHidden) ||
		slices.ContainsFunc(t.messageMaskers, maskedAlike) ||
		slices.ContainsFunc(t.allChildren, func(child *Task) bool { return child.Says(message, text) })
}

// Question returns what the task waits for, or nil.
func (t *Task) Question() *Question {
	node := t.state.Waiting()
	if node == task.None {
		return nil
	}
	hide, asker := t.private.masker(), t
	step := &t.state.Steps[node]
	question := &Question{Ticket: *step.Ticket, ID: fmt.Sprintf("%d-%d-%d", t.state.Plan, node, step.Round)}
	for asker.state.Steps[node].Ticket.Nested {
		asker = asker.children[asker.state.Program.Owner(node)]
		node = asker.state.Waiting()
	}
	question.Subject, question.Failure = hide.Value(asker.data[question.Input]), maskedFailure(hide, question.Failure)
	if question.Input != "" {
		question.Input = asker.dataPrefix + question.Input
	}
	question.SideEffects = asker.sideEffectsOf(node)
	return question
}

func (t *Task) sideEffectsOf(node int) (effects []string) {
	if t.workflow == nil {
		return t.unfinished.sideEffects
	}
	for _, part := range t.stepOf(node).Skill.Parts() {
		for _, effect := range part.Manifest.SideEffects {
			if !slices.Contains(effects, effect) {
				effects = append(effects, effect)
			}
		}
	}
	return effects
}

// Trace returns the task as it stands.
func (t *Task) Trace() *Trace {
	hide := t.private.masker()
	trace := &Trace{
		ID: t.state.Task, State: t.state.Name, Output: hide.Value(t.Output()), Degraded: len(t.state.Notices) > 0,
		Question: t.Question(), Steps: []StepTrace{}, Data: map[string]any{},
		EndsAs: t.EndsAs(), Undone: slices.Concat(t.state.Undone[t.undoneEarlier:]),
	}
	if t.state.Program != nil {
		trace.Workflow = t.state.Program.Workflow
	}
	for _, notice := range t.state.Notices {
		trace.Notices = append(trace.Notices, task.Notice{Step: notice.Step, Message: hide.Text(notice.Message)})
	}
	cause := t.state.Report
	if trace.EndsAs != "" {
		cause = t.state.Ending.Report
	}
	if cause != nil {
		report := *cause
		report.Failure = *maskedFailure(hide, &report.Failure)
		trace.Failure, trace.Advice = &report, report.Advice()
	}
	t.traceSteps(trace)
	t.traceHistory(trace, hide)
	slices.SortStableFunc(trace.Events, func(a, b task.Transition) int { return a.At.Compare(b.At) })
	return trace
}

func (t *Task) traceSteps(trace *Trace) {
	for _, i := range t.inOrderWritten() {
		step, node := &t.state.Steps[i], &t.state.Program.Nodes[i]
		if step.Status == task.NotStarted {
			if step.InDoubt { // from before the task was retried
				trace.InDoubt = append(trace.InDoubt, t.path+node.ID)
			}
			continue
		}
		if i < len(t.takenOver) && t.takenOver[i] {
			continue
		}
		entry := StepTrace{ID: t.path + node.ID, Kind: node.Kind, Skill: node.Skill, Version: node.Version, Status: step.Status, Attempts: step.Attempt}
		if node.Item != nil {
			entry.Kind = ItemStep
		}
		if step.Result != "" {
			entry.Result = t.dataPrefix + step.Result
		}
		trace.Steps = append(trace.Steps, entry)
		before := len(trace.InDoubt)
		if child := t.children[i]; child != nil {
			child.traceSteps(trace)
		}
		switch {
		case step.Status == task.StepDone: // a person has settled whatever its own steps left open
			trace.InDoubt = trace.InDoubt[:before]
		case step.InDoubt && len(trace.InDoubt) == before && (!node.Composite || step.Failure != nil):
			trace.InDoubt = append(trace.InDoubt, entry.ID)
		}
	}
}

// inOrderWritten lists the nodes, with the items of each loop after it. It leaves out those that only pass an undo
// on to a composite step, whose own steps show it.
func (t *Task) inOrderWritten() (nodes []int) {
	for i := range t.state.Steps {
		if !t.state.Program.Nodes[i].Unwinds {
			nodes = append(nodes, i)
		}
	}
	slices.SortStableFunc(nodes, func(a, b int) int { return t.state.Program.Written(a) - t.state.Program.Written(b) })
	return nodes
}

// unchecked reports whether a transition brings in data that no check has seen, and whose sensitive fields are thus unknown.
func (t *Task) unchecked(i int) bool {
	moves := t.effects.Transitions[i:]
	if moves[0].To != string(task.Checking) {
		return false
	}
	next := slices.IndexFunc(moves[1:], func(move task.Transition) bool { return move.Step == moves[0].Step })
	return next < 0 || moves[1+next].To == string(task.StepCancelled)
}

func (t *Task) traceHistory(trace *Trace, hide *secret.Masker) {
	for _, attempt := range t.attempts {
		attempt.Failure, attempt.Exchanges = maskedFailure(hide, attempt.Failure), slices.Clone(attempt.Exchanges)
		for i := range attempt.Exchanges {
			exchange := &attempt.Exchanges[i]
			exchange.Target, exchange.Body = hide.Text(exchange.Target), hide.Text(exchange.Body)
		}
		trace.Attempts = append(trace.Attempts, attempt)
	}
	for i, event := range t.effects.Transitions {
		if t.path != "" && event.Step == "" {
			continue // the outer step's own events say as much
		}
		// An accepted reply is left out: it may hold fields that the skill did not declare.
		if event.Data != "" && (event.Failure != nil || !strings.HasSuffix(event.Data, ".reply")) && !t.unchecked(i) {
			trace.Data[t.dataPrefix+event.Data] = hide.Value(t.data[event.Data])
		}
		if event.Step != "" {
			event.Step = t.path + event.Step
		}
		if event.Data != "" {
			event.Data = t.dataPrefix + event.Data
		}
		if event.Decision != nil && event.Decision.Data != "" {
			decision := *event.Decision
			decision.Data = t.dataPrefix + decision.Data
			event.Decision = &decision
		}
		event.Trace, event.Failure = trace.ID, maskedFailure(hide, event.Failure)
		trace.Events = append(trace.Events, event)
	}
	for _, child := range t.allChildren {
		child.traceHistory(trace, hide)
	}
}
