package gate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// DrillRule is the rule of the gate that each drill has.
const DrillRule = "drill"

// drillRunGates keep a run of drills from passing when it stopped early, or had nothing to break.
func drillRunGates(run *record.Run) []Gate {
	const nothing = "nothing could be drilled: no step that was reached has a backend that these faults fit; " +
		"give a skill an executor, or drill your own program with --exec"
	switch reason := run.Unfinished(); {
	case reason != "":
		return []Gate{{Rule: "finished", Status: Inconclusive, Detail: "the run stopped early (" + reason + ")"}}
	case len(run.Cases) == 0:
		return []Gate{{Rule: "coverage", Status: Inconclusive, Detail: nothing}}
	default:
		return nil
	}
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
