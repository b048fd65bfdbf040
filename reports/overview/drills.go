package overview

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// DrillMatrix has a row for each step, and a column for each kind of fault that was used.
type DrillMatrix struct {
	Kinds []string
	Rows  []DrillRow
}

// DrillRow holds the worst drill of a step under each kind, or nil.
type DrillRow struct {
	Name           string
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
			row := DrillRow{Name: step[0] + ":" + step[1], Workflow: step[0], Step: step[1]}
			for _, kind := range matrix.Kinds {
				row.Worst = append(row.Worst, worst[[3]string{step[0], step[1], kind}])
			}
			placed[step], matrix.Rows = true, append(matrix.Rows, row)
		}
	}
	return matrix
}

// FoldPassed gives each workflow whose drills all passed one row, in place of one for each step.
func (m *DrillMatrix) FoldPassed() {
	var rows []DrillRow
	for _, steps := range Groups(m.Rows, func(row DrillRow) string { return row.Workflow }) {
		folded, passed := DrillRow{Worst: make([]*gate.Gate, len(m.Kinds))}, true
		folded.Name = steps[0].Workflow + " (" + phrase.Plural(len(steps), "step") + ")"
		for _, step := range steps {
			for i, worst := range step.Worst {
				folded.Worst[i] = cmp.Or(folded.Worst[i], worst)
				passed = passed && (worst == nil || worst.Status == gate.Pass)
			}
		}
		if passed {
			steps = []DrillRow{folded}
		}
		rows = append(rows, steps...)
	}
	m.Rows = rows
}

// DrillsPassed is the share that did not fail, among the drills that were decided.
func DrillsPassed(result *harness.Result) stats.Rate {
	if len(result.Models) == 0 {
		return stats.Rate{}
	}
	return result.Models[0].Of(grade.Drill).GoodRate()
}
