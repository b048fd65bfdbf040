package reports_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/reports/overview"
)

var _ = It("folds the steps of a workflow into one row only if all its drills passed", func() {
	pass, warn := &gate.Gate{Status: gate.Pass}, &gate.Gate{Status: gate.Warn}
	row := func(workflow, step string, worst ...*gate.Gate) overview.DrillRow {
		return overview.DrillRow{Name: workflow + ":" + step, Workflow: workflow, Step: step, Worst: worst}
	}
	matrix := overview.DrillMatrix{Kinds: []string{"latency", "reset"}, Rows: []overview.DrillRow{
		row("sound", "a", pass, nil), row("sound", "b", nil, pass), row("shaky", "a", pass, pass), row("shaky", "b", pass, warn),
	}}
	matrix.FoldPassed()
	Expect(matrix.Rows).To(Equal([]overview.DrillRow{
		{Name: "sound (2 steps)", Worst: []*gate.Gate{pass, pass}}, row("shaky", "a", pass, pass), row("shaky", "b", pass, warn),
	}))
})
