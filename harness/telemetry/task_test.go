package telemetry

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// outline lists a tree's spans, with their times in seconds.
func outline(s *span) []string {
	lines := []string{fmt.Sprintf("%s %d-%d %s", s.name, s.start.Unix(), s.end.Unix(), s.errorType)}
	for _, child := range s.children {
		lines = append(lines, outline(child)...)
	}
	return lines
}

var _ = Describe("The spans of a write that timed out, and that a person sent again", func() {
	moved := func(at, took int64, attempt int, from, to task.Status) task.Transition {
		return task.Transition{At: time.Unix(at, 0), Took: time.Duration(took) * time.Second, Step: "pay", Skill: "bank", Attempt: attempt, From: string(from), To: string(to)}
	}
	trace := &engine.Trace{
		ID: "t1", Workflow: "refund", State: task.Done,
		Attempts: []engine.Attempt{{Step: "pay", Skill: "bank", Attempt: 1, Failure: failure.New(failure.Timeout, "late")}, {Step: "pay", Skill: "bank", Attempt: 2}},
		Events: []task.Transition{
			moved(10, 0, 1, task.NotStarted, task.Calling), moved(15, 5, 1, task.Calling, task.Awaiting),
			moved(60, 45, 2, task.Awaiting, task.Calling), moved(62, 2, 2, task.Calling, task.StepDone),
		},
	}

	It("have the recorded times", func() {
		Expect(outline(taskSpan(trace, TaskOptions{}))).To(Equal([]string{"invoke_workflow refund 10-62 ", "step pay 10-62 ", "execute_tool bank 10-15 timeout", "execute_tool bank 60-62 "}))
	})

	It("repeat no attempt that was sent while it waited", func() {
		Expect(outline(taskSpan(trace, TaskOptions{Since: time.Unix(15, 0)}))).To(Equal([]string{"invoke_workflow refund 15-62 ", "step pay 15-62 ", "execute_tool bank 60-62 "}))
		Expect(taskSpan(trace, TaskOptions{Since: time.Unix(62, 0)})).To(BeNil())
	})
})
