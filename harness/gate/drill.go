package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// DrillRule is the rule of the gate that each drill has.
const DrillRule = "drill"

// judgeDrills holds every drill to a pass.
func judgeDrills(run *record.Run) Verdict {
	trials := make(map[string]*record.Trial, len(run.Trials))
	for i := range run.Trials {
		trials[run.Trials[i].Case] = &run.Trials[i]
	}
	var gates []Gate
	switch reason := run.Unfinished(); {
	case reason != "":
		gates = []Gate{{Rule: "finished", Status: Inconclusive, Detail: "the run stopped early (" + reason + ")"}}
	case len(run.Cases) == 0:
		gates = []Gate{{Rule: "coverage", Status: Inconclusive, Detail: "nothing could be drilled: no step that was reached has a backend that these faults fit; give a skill an executor, or drill your own program with --exec"}}
	}
	for _, c := range run.Cases {
		gates = append(gates, drillGate(&c, trials[c.ID]))
	}
	slices.SortStableFunc(gates, func(a, b Gate) int { return cmp.Compare(a.Status.rank(), b.Status.rank()) })
	verdict := Verdict{Status: Pass, Gates: gates}
	if gates[0].Status.rank() <= Inconclusive.rank() {
		verdict.Status = gates[0].Status
	}
	if run.Selection.Filter != "" {
		verdict.Gaps = append(verdict.Gaps, "partial: "+run.Selection.Filter)
	}
	if left := len(run.Drills.Undrilled); left > 0 {
		verdict.Gaps = append(verdict.Gaps, phrase.Plural(left, "step")+" not drilled")
	}
	return verdict
}

func drillGate(c *golden.Case, trial *record.Trial) Gate {
	g := Gate{Rule: DrillRule, Case: c.ID, Source: c.Source, Status: Inconclusive, Detail: "not run"}
	if trial == nil || trial.Drill == nil {
		return g
	}
	g.Drill, g.Status, g.Detail = trial.Drill, Pass, trial.Drill.Ending
	if len(g.Drill.Findings) == 0 {
		return g
	}
	worst := g.Drill.Findings[0]
	g.Status, g.Detail, g.Source = Status(worst.Severity), worst.Detail, cmp.Or(worst.At, c.Source)
	if g.Drill.Waived != "" {
		g.Status, g.Detail = Warn, fmt.Sprintf("%s (waived: %s)", g.Detail, g.Drill.Waived)
	}
	return g
}

// modelFaultGates keep a run from passing under faults that it never met.
func modelFaultGates(run *record.Run) (gates []Gate) {
	for _, fault := range run.ModelFaults {
		if kind, _, _ := strings.Cut(fault, ":"); run.End != nil && run.End.Fired[kind] == 0 {
			gates = append(gates, Gate{Rule: "fault_fired", Status: Inconclusive, Detail: fault + " never fired"})
		}
	}
	return gates
}
