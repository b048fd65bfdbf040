package tasks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// writtenCase is a golden case as its file has it.
type writtenCase struct {
	ID        string           `yaml:"id"`
	Workflow  string           `yaml:"workflow"`
	Now       string           `yaml:"now"`
	Input     any              `yaml:"input,omitempty"`
	Text      string           `yaml:"user_input,omitempty"`
	Stubs     map[string][]any `yaml:"stubs,omitempty"`
	Approvals map[string][]any `yaml:"approvals,omitempty"`
	Expect    map[string]any   `yaml:"expect,omitempty"`
}

// Case turns a task that has ended into a file of one golden case, with made-up values for its sensitive ones.
// The case is run before it is returned, and a task that gives none that passes is refused.
func (s *Service) Case(ctx context.Context, t *durable.Task) ([]byte, error) {
	refuse := func(why error) error { return durable.Refuse(fmt.Errorf("task %s gives no case: %w", t.Order.ID, why)) }
	recording := t.Recording()
	if state := t.State(); !state.Ended() || state == task.Cancelled {
		return nil, refuse(fmt.Errorf("it is %s, and not DONE, FAILED or REJECTED", state))
	} else if len(recording.Plans) > 0 {
		return nil, refuse(errors.New("a model wrote its plan, and a case cannot hold a plan"))
	}
	for _, step := range slices.Sorted(maps.Keys(recording.Calls)) {
		if last := recording.Calls[step][len(recording.Calls[step])-1]; !stubbable(last) {
			return nil, refuse(fmt.Errorf("step %s ended as %s, which a stub cannot reproduce",
				step, last.Failure.Kind))
		}
	}
	config, err := s.offlineConfig(ctx, t, true)
	if err != nil {
		return nil, err
	}
	replay, askers, err := playBack(ctx, config, t)
	if err != nil {
		return nil, err
	} else if !replay.Same {
		return nil, refuse(fmt.Errorf("replaying it with the current files gave a different result; "+
			"`skilldrill task replay %s --current` shows where", t.Order.ID))
	}
	written := draftCase(t, recording, askers, t.Disguise(unaccounted(t, recording, config.Library)))
	if ran, err := config.Library.Alone(config.Library.Find(recording.Workflow), true); err == nil && !ran.UsesText() {
		written.Text = "" // only the router read it, and the case names the workflow
	}
	text, err := written.settle(ctx, config, t)
	if err != nil {
		return nil, refuse(errors.New(t.Mask(err.Error())))
	}
	return text, ctx.Err()
}

// unaccounted is the input that no step has read, if the task ended short of a step with sensitive fields, which it may have been for.
func unaccounted(t *durable.Task, r *engine.Recording, library *workflow.Library) map[string]any {
	unreached := func(part *workflow.Skill) bool {
		called := slices.ContainsFunc(r.Steps, func(step engine.RecordedStep) bool { return step.Skill == part.Name && step.Input != nil })
		return part.Name != r.Workflow && part.Input.HasSensitive() && !called
	}
	if !slices.ContainsFunc(library.Find(r.Workflow).Parts(), unreached) {
		return nil
	}
	unread, shown := map[string]any{"user_input": r.Text}, string(jsonvalue.Encode(t.Trace().Data))
	maps.Copy(unread, r.Input)
	maps.DeleteFunc(unread, func(_ string, value any) bool {
		return strings.Contains(shown, strings.Trim(string(jsonvalue.Encode(value)), `"`))
	})
	return unread
}

func draftCase(t *durable.Task, r *engine.Recording, askers []string, disguise func(any) any) *writtenCase {
	c := &writtenCase{
		ID: "task-" + disguise(t.Order.ID).(string), Workflow: r.Workflow, Now: t.Order.Now.Format(time.RFC3339Nano),
		Text: disguise(r.Text).(string), Stubs: map[string][]any{}, Approvals: map[string][]any{},
	}
	if len(r.Input) > 0 {
		c.Input = disguise(r.Input)
	}
	since, racing := lastStarts(t), false
	for _, calls := range r.Calls {
		racing = racing || slices.ContainsFunc(calls, func(call engine.RecordedCall) bool { return call.Aborted })
	}
	for step, calls := range r.Calls {
		for _, call := range calls {
			if !call.At.Before(since[outermost(step)]) {
				c.Stubs[step] = append(c.Stubs[step], stubOf(call, racing, disguise))
			}
		}
	}
	for i, answer := range r.Answers {
		var given any = string(answer.Answer)
		if answer.Data != nil {
			given = map[string]any{"answer": given, "data": disguise(answer.Data)}
		}
		if !answer.At.Before(since[answer.Step]) && !answer.Repeat {
			c.Approvals[askers[i]] = append(c.Approvals[askers[i]], given)
		}
	}
	if why := t.Trace().Failure; why != nil && why.Kind == failure.Expired {
		c.Approvals[why.Step] = append(c.Approvals[why.Step], string(engine.Expire))
	}
	return c
}

func outermost(step string) string { return strings.SplitN(step, "/", 2)[0] }

// lastStarts lets a case tell only the last run of each step of a task that was retried.
func lastStarts(t *durable.Task) map[string]time.Time {
	starts := map[string]time.Time{}
	for _, event := range t.Trace().Events {
		if event.From == string(task.NotStarted) {
			starts[event.Step] = event.At
		}
	}
	return starts
}

func stubbable(call engine.RecordedCall) bool {
	return call.Aborted || call.Failure == nil || call.Failure.Kind == failure.Interrupted || slices.Contains(failure.OfCalls(), call.Failure.Kind)
}

// stubOf gives a call's time only where the order of replies decided something.
func stubOf(call engine.RecordedCall, timed bool, disguise func(any) any) map[string]any {
	if call.Aborted {
		return map[string]any{"error": string(failure.Timeout)}
	}
	stub := map[string]any{"data": disguise(call.Data)}
	if why := call.Failure; why != nil {
		stub = map[string]any{"error": string(why.Kind), "message": disguise(why.Message)}
		if why.Kind == failure.Interrupted {
			stub["error"] = string(failure.ConnectionLost)
		}
		if why.RetryAfter > 0 {
			stub["retry_after"] = why.RetryAfter.Seconds()
		}
	}
	if timed && call.Took > 0 {
		stub["takes"] = call.Took.Seconds()
	}
	return stub
}
