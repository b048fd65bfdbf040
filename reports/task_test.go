package reports_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/reports"
)

var _ = DescribeTable("A failed task's report counts attempts only where there were some",
	func(attempts int, want string) {
		var text strings.Builder
		trace := &engine.Trace{Failure: &task.Report{Step: "check", Attempts: attempts}}
		Expect(reports.WriteTask(&text, &taskview.View{Trace: trace}, nil, reports.Style{})).To(Succeed())
		Expect(text.String()).To(ContainSubstring(want))
	},
	Entry("an approval or a fail step", 0, "step check: "),
	Entry("a call", 2, "step check, after 2 attempts: "),
)
