package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// Recording is all that came into a task from outside the engine, and what its steps made of it. Nothing in it is masked.
type Recording struct {
	Input map[string]any // with its defaults, and whatever a router made of the text
	Text  string
	// Workflow is that of the first plan. It is empty when a model wrote that, or there was none.
	Workflow string
	Routing  string // the reply of the model that chose the workflow, if one did
	Plans    []RecordedPlan
	Planned  time.Time                 // when its first step started
	Calls    map[string][]RecordedCall // by the step's path
	Answers  []RecordedAnswer
	Steps    []RecordedStep // those that started, in the order written
	// CutShort is set when the task was ever cancelled other than while it waited for a person.
	CutShort bool
}

// RecordedPlan is what a model said when it was asked for a plan.
type RecordedPlan struct {
	Reply   string
	Failure *failure.Failure
}

// RecordedCall is one call that left the engine.
type RecordedCall struct {
	At      time.Time
	Data    any
	Failure *failure.Failure
	Took    time.Duration // less than the step's timeout, so that a replay meets the failure as recorded
	Aborted bool          // its group went on without it
}

// RecordedAnswer is one decision of a person's.
type RecordedAnswer struct {
	At     time.Time
	Step   string // the outermost
	Answer task.Answer
	Data   any
	Repeat bool // it was asked only because the task was retried after the step's write
}

// RecordedStep is how a step last went.
type RecordedStep struct {
	ID, Skill     string
	Status        task.Status
	Attempts      int
	Input, Result any
}

// Recording returns that of a task that Start or Restore gave.
func (t *Task) Recording() *Recording {
	r := &Recording{Input: t.request.Input, Text: t.request.Text, Workflow: t.request.Name, Calls: map[string][]RecordedCall{}}
	if r.Workflow == "" && t.unfinished != nil {
		r.Workflow = t.unfinished.firstPlan
	}
	if replies := t.planReplies(1); len(replies) > 0 && r.Workflow == "" {
		r.Plans = append(r.Plans, RecordedPlan{Reply: replies[len(replies)-1]})
	} else if len(replies) > 0 {
		r.Routing = replies[len(replies)-1]
	}
	repeat := false
	for _, event := range t.effects.Transitions {
		if event.To == string(task.Awaiting) {
			repeat = event.From == string(task.Preparing) && event.Failure != nil && event.Failure.Kind == failure.Interrupted
		}
		if r.Planned.IsZero() && event.Step != "" {
			r.Planned = event.At
		}
		if decision := event.Decision; decision != nil {
			r.Answers = append(r.Answers, RecordedAnswer{At: event.At, Step: event.Step, Answer: decision.Answer, Data: t.data[decision.Data], Repeat: repeat})
		}
	}
	r.CutShort = t.cutShort
	t.recordCalls(r)
	t.recordSteps(r)
	return r
}

func (t *Task) recordCalls(r *Recording) {
	logs := slices.Clone(t.attempts)
	for _, event := range t.effects.Transitions {
		if event.From != string(task.Calling) {
			continue
		}
		step, call := t.path+event.Step, RecordedCall{At: event.At, Aborted: event.To == string(task.StepCancelled)}
		i := slices.IndexFunc(logs, func(a Attempt) bool { return a.Step == step && a.Attempt == event.Attempt })
		if i < 0 {
			continue // a composite step that has stopped to ask
		}
		log := logs[i]
		if logs = slices.Delete(logs, i, i+1); log.Backend == NoBackend {
			continue
		}
		if call.Took = min(log.Took, t.timeoutOf(event.Step)-1); event.To != string(task.Checking) {
			call.Failure = cmp.Or(log.Failure, event.Failure)
			call.Aborted = call.Aborted || call.Failure == nil || call.Failure.Kind == failure.Cancelled
		} else if reply, kept := t.data[event.Data]; kept {
			call.Data = reply
		} else { // a journal keeps only the declared fields of an accepted reply
			call.Data = t.data[strings.TrimSuffix(event.Data, "reply")+"output"]
		}
		r.Calls[step] = append(r.Calls[step], call)
	}
	for _, child := range t.allChildren {
		child.recordCalls(r)
	}
	replies := t.planReplies(2)
	for _, log := range t.attempts {
		if plan := (RecordedPlan{Failure: log.Failure}); log.Step == planStep && log.Attempt > 1 {
			if log.Failure == nil && len(replies) > 0 {
				plan.Reply, replies = replies[0], replies[1:]
			}
			r.Plans = append(r.Plans, plan)
		}
	}
}

// planReplies lists what a model said for the first or second plan; a task that was retried may have asked again.
func (t *Task) planReplies(plan int) (replies []string) {
	for reopenings := range t.reopenings + 1 {
		id := (&taskData{reopenings: reopenings}).dataID(task.Address{Plan: plan, Node: task.None}, "plan")
		if reply, asked := t.data[id].(string); asked {
			replies = append(replies, reply)
		}
	}
	return replies
}

// timeoutOf knows only the steps of the latest plan.
func (t *Task) timeoutOf(step string) time.Duration {
	for _, node := range t.state.Program.Nodes {
		if node.ID == step {
			return max(node.Timeout, 1)
		}
	}
	return 1
}

func (t *Task) recordSteps(r *Recording) {
	for i, step := range t.state.Steps {
		if step.Status == task.NotStarted {
			continue
		}
		node := &t.state.Program.Nodes[i]
		r.Steps = append(r.Steps, RecordedStep{
			ID: t.path + node.ID, Skill: node.Skill, Status: step.Status, Attempts: step.Attempt, Input: t.data[step.Input], Result: t.data[step.Result],
		})
		if child := t.children[i]; child != nil {
			child.recordSteps(r)
		}
	}
}

// MaskValue returns a copy of any JSON value, with the sensitive values that the task has met hidden.
func (t *Task) MaskValue(value any) any { return t.private.masker().Value(value) }
