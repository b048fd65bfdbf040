package telemetry

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/task"
)

// TaskOptions are what a trace does not say of its task.
type TaskOptions struct {
	// Model answered its prompts and plans. Without one there are no spans for model calls.
	Model *model.Config
	// Since leaves out the events up to this time. A task that is taken up again passes the time
	// of its last event so far, and so adds to its trace only what is new.
	Since time.Time
}

// Task sends the spans of a task that has ended, or waits for a person.
func (t *Tracer) Task(trace *engine.Trace, options TaskOptions) {
	if t == nil {
		return
	}
	if root := taskSpan(trace, options); root != nil {
		t.send(trace.ID, root)
	}
	if why := t.delivery.unreported.Swap(nil); why != nil { // a worker may run for long before it closes
		t.warn(fmt.Errorf("spans may not have reached the collector: %w", *why))
	}
}

// timeline turns a task's events into spans.
type timeline struct {
	TaskOptions
	root     *span
	unpaired []engine.Attempt
	steps    map[string]*span // the latest of each path
	plans    int
}

// taskSpan is nil if nothing has happened.
func taskSpan(trace *engine.Trace, options TaskOptions) *span {
	line := timeline{TaskOptions: options, unpaired: slices.Clone(trace.Attempts), steps: map[string]*span{}}
	for _, event := range trace.Events {
		attempt := line.attemptEndedBy(event)
		if !event.At.After(options.Since) {
			continue
		}
		if line.root == nil {
			line.root = &span{name: "invoke_workflow " + trace.Workflow, start: line.began(event)}
		}
		if line.root.end = event.At; event.Step != "" {
			line.stepEvent(event, attempt)
		} else if attempt != nil {
			line.attempt(line.root, "plan", event, attempt)
		}
	}
	root := line.root
	if root == nil {
		return nil
	}
	root.text("gen_ai.operation.name", "invoke_workflow")
	root.text("gen_ai.workflow.name", trace.Workflow)
	root.text("skilldrill.task.id", trace.ID)
	root.text("skilldrill.task.state", string(trace.State))
	root.flag("skilldrill.task.degraded", trace.Degraded)
	root.flag("skilldrill.task.in_doubt", len(trace.InDoubt) > 0)
	if trace.Failure != nil {
		root.errorType = string(trace.Failure.Kind)
	}
	return root
}

// began is when the stay that an event ends began, or Since if that is later.
func (l *timeline) began(event task.Transition) time.Time {
	if began := event.At.Add(-event.Took); began.After(l.Since) {
		return began
	}
	return l.Since
}

// attemptEndedBy pairs events with attempts in order, since a second plan may use the same step ids.
func (l *timeline) attemptEndedBy(event task.Transition) *engine.Attempt {
	ends := func(a engine.Attempt) bool { return a.Step == event.Step && a.Attempt == event.Attempt }
	if event.Step == "" && event.From == string(task.Planning) {
		l.plans++
		ends = func(a engine.Attempt) bool { return a.Skill == "" && a.Attempt == l.plans }
	} else if event.From != string(task.Calling) {
		return nil
	}
	i := slices.IndexFunc(l.unpaired, ends)
	if i < 0 {
		return nil
	}
	attempt := l.unpaired[i]
	l.unpaired = slices.Delete(l.unpaired, i, i+1)
	return &attempt
}

func (l *timeline) stepEvent(event task.Transition, attempt *engine.Attempt) {
	step := l.steps[event.Step]
	if step == nil || event.From == string(task.NotStarted) {
		step = l.parentOf(event.Step).add(&span{name: "step " + event.Step, start: l.began(event)})
		l.steps[event.Step] = step
	}
	step.end, step.attributes, step.errorType = event.At, nil, ""
	step.text("skilldrill.step.id", event.Step)
	step.text("skilldrill.step.status", event.To)
	step.text("skilldrill.skill.name", event.Skill)
	step.text("skilldrill.skill.version", event.Version)
	if status := task.Status(event.To); status == task.StepFailed || status == task.StepMissed {
		if step.errorType = "_OTHER"; event.Failure != nil {
			step.errorType = string(event.Failure.Kind)
		}
	}
	if attempt != nil {
		call := l.attempt(step, "execute_tool "+event.Skill, event, attempt)
		call.text("gen_ai.operation.name", "execute_tool")
		call.text("gen_ai.tool.name", event.Skill)
		call.text("skilldrill.backend", string(attempt.Backend))
	}
}

func (l *timeline) parentOf(path string) *span {
	if i := strings.LastIndex(path, "/"); i >= 0 && l.steps[path[:i]] != nil {
		return l.steps[path[:i]]
	}
	return l.root
}

func (l *timeline) attempt(parent *span, name string, event task.Transition, attempt *engine.Attempt) *span {
	call := parent.add(&span{name: name, start: l.began(event), end: event.At})
	call.count("skilldrill.attempt", attempt.Attempt)
	if attempt.Failure != nil {
		call.errorType = string(attempt.Failure.Kind)
	}
	if l.Model != nil && attempt.Backend == engine.ModelBackend && call.errorType != string(failure.Misconfigured) {
		chat := call.add(chatSpan(l.Model, event.At.Add(-min(attempt.Took, call.end.Sub(call.start))), event.At))
		chat.errorType = call.errorType
	}
	return call
}
