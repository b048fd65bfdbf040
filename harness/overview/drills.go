package overview

import (
	"slices"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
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
	var tally summary.Tally
	for _, g := range result.Verdict.Gates {
		if g.Rule == gate.DrillRule {
			tally.Count(g.Status != gate.Inconclusive, g.Status != gate.Fail)
		}
	}
	return stats.NewRate(tally.Good, tally.Good+tally.Bad, tally.Good+tally.Bad)
}

func drillRows(run *record.Run) []summary.Row {
	trials := map[string][]*record.Trial{}
	for i, trial := range run.Trials {
		trials[trial.Case] = append(trials[trial.Case], &run.Trials[i])
	}
	rows := make([]summary.Row, len(run.Cases))
	for i, c := range run.Cases {
		rows[i] = summary.Row{Case: &run.Cases[i], Trials: trials[c.ID]}
	}
	return rows
}
