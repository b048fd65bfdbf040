package history_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/history"
)

// traceOf has one step, which goes through the statuses a second apart. A kind of failure goes with the next move.
func traceOf(moves ...any) *engine.Trace {
	trace, from := &engine.Trace{}, task.NotStarted
	var why *failure.Failure
	for _, move := range moves {
		switch move := move.(type) {
		case failure.Kind:
			why = failure.New(move, "broken")
		case task.Status:
			event := task.Transition{At: time.Unix(int64(len(trace.Events)), 0), Step: "fetch", Skill: "orders", Version: "1.0.0", From: string(from), To: string(move), Failure: why}
			if from != task.NotStarted {
				event.Took = time.Second
			}
			trace.Events, from, why = append(trace.Events, event), move, nil
		}
	}
	return trace
}

var _ = Describe("a trace", func() {
	retried := traceOf(task.Calling, failure.Timeout, task.BackingOff, task.Calling, task.Checking, failure.Malformed, task.BackingOff, task.Calling, task.Checking, task.StepDone)

	It("has a call for each attempt, which fails if its reply is refused", func() {
		Expect(history.TaskOf(retried).Calls).To(HaveExactElements(
			HaveField("Failure.Kind", failure.Timeout), HaveField("Failure.Kind", failure.Malformed),
			Equal(history.Call{Skill: "orders", Version: "1.0.0", Took: time.Second})))
	})

	It("does not count a cancelled call as a success", func() {
		Expect(history.TaskOf(traceOf(task.Calling, task.StepCancelled)).Calls).To(BeEmpty())
	})

	It("does not count the time until a step is undone as the step's", func() {
		Expect(history.TimelineOf(traceOf(task.Calling, task.StepDone, task.StepUndone)).Lanes[0].Took).To(Equal(time.Second))
	})

	It("is laid out from its first event", func() {
		line := history.TimelineOf(retried)
		Expect(line.Took).To(Equal(7 * time.Second))
		Expect(line.Lanes).To(HaveExactElements(And(HaveField("Status", task.StepDone), HaveField("Spans", HaveLen(7)))))
		Expect(line.Lanes[0].Spans[1]).To(Equal(history.Span{Status: task.BackingOff, After: time.Second, Took: time.Second}))
	})
})

var _ = Describe("the figures", func() {
	It("leave unfinished tasks out of the success rate and the durations", func() {
		tasks := []history.Task{{State: task.HumanApproval, Took: time.Hour}, {State: task.Failed, Took: 20 * time.Second}}
		for i := range 19 {
			tasks = append(tasks, history.Task{State: task.Done, Took: time.Duration(i+1) * time.Second})
		}
		figures := history.FiguresOf(tasks)
		Expect(figures.Success).To(And(HaveField("Hits", 19), HaveField("Total", 20)))
		Expect(figures.Durations).To(Equal(history.Durations{Mean: 10500 * time.Millisecond, P95: 19 * time.Second}))
		Expect(figures.States).To(HaveExactElements(HaveField("Count", 19), HaveField("Name", "FAILED"), HaveField("Name", "HUMAN_APPROVAL")))
	})

	It("keep versions apart, and count a cause's calls apart from the tasks that it ended", func() {
		slow := failure.New(failure.Timeout, "too slow")
		old := history.Call{Skill: "orders", Version: "1", Failure: slow}
		figures := history.FiguresOf([]history.Task{
			{ID: "a", State: task.Failed, Failure: slow, Step: "orders", Calls: []history.Call{old, old}},
			{ID: "b", State: task.Done, Calls: []history.Call{old, {Skill: "orders", Version: "2"}}},
		})
		Expect(figures.Skills).To(HaveExactElements(And(HaveField("Success.Hits", 0), HaveField("Success.Total", 3)), HaveField("Success.Hits", 1)))
		Expect(figures.Causes).To(Equal([]history.Cause{{Kind: failure.Timeout, Where: "orders", Calls: 3, Tasks: 1, Message: "too slow", Task: "a"}}))
	})

	It("have no rate without tasks", func() {
		Expect(history.FiguresOf(nil).Success.Value).To(BeNil())
	})
})

var _ = Describe("a nested workflow that stops for an approval", func() {
	It("is one call, with its time on both sides of the wait", func() {
		move := func(at int64, step string, from, to task.Status, seconds int) task.Transition {
			took := time.Duration(seconds) * time.Second
			return task.Transition{At: time.Unix(at, 0), Step: step, Skill: step, From: string(from), To: string(to), Took: took}
		}
		reduced := history.TaskOf(&engine.Trace{Events: []task.Transition{
			move(3, "all/pay", task.Preparing, task.Awaiting, 0), move(3, "all", task.Calling, task.Awaiting, 3),
			move(60, "all", task.Awaiting, task.Calling, 57),
			move(62, "all/pay", task.Calling, task.Checking, 2), move(62, "all", task.Calling, task.Checking, 2),
		}})
		Expect(reduced.Calls).To(HaveExactElements(HaveField("Nested", false), history.Call{Skill: "all", Took: 5 * time.Second, Nested: true}))
		Expect(history.FiguresOf([]history.Task{reduced}).Calls).To(Equal(1))
	})
})
