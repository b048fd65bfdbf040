package overview

import (
	"slices"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// DrillMatrix has a row for each step, and a column for each kind of fault that was used.
type DrillMatrix struct {
	Kinds []string
	Rows  []DrillRow
}

// DrillRow holds the worst drill of a step under each kind, or nil.
type DrillRow struct {
	Workflow, Step string
	Worst          []*gate.Gate
}

// DrillsOf lays out the generated drills. Those that were written by hand have no place in it.
func DrillsOf(result *harness.Result) (matrix DrillMatrix) {
	worst, used, stepOf := map[[3]string]*gate.Gate{}, map[string]bool{}, map[string][2]string{}
	for i, g := range slices.Backward(result.Verdict.Gates) { // so that the worst stays
		if d := g.Drill; d != nil && d.Step != "" {
			worst[[3]string{d.Workflow, d.Step, d.Kind}], used[d.Kind], stepOf[g.Case] = &result.Verdict.Gates[i], true, [2]string{d.Workflow, d.Step}
		}
	}
	for _, kind := range faults.Kinds() {
		if used[kind.Name] {
			matrix.Kinds = append(matrix.Kinds, kind.Name)
		}
	}
	placed := map[[2]string]bool{{}: true}
	for _, c := range result.Run.Cases {
		if step := stepOf[c.ID]; !placed[step] {
			row := DrillRow{Workflow: step[0], Step: step[1]}
			for _, kind := range matrix.Kinds {
				row.Worst = append(row.Worst, worst[[3]string{step[0], step[1], kind}])
			}
			placed[step], matrix.Rows = true, append(matrix.Rows, row)
		}
	}
	return matrix
}

// DrillsPassed is the share that did not fail, among the drills that were decided.
func DrillsPassed(result *harness.Result) stats.Rate {
	if len(result.Models) == 0 {
		return stats.Rate{}
	}
	return result.Models[0].Of(grade.Drill).GoodRate()
}
