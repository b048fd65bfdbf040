package release

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
)

// drillsOf needs every drill that breaks the skill, or that runs it under a written fault, to pass.
func (f *proof) drillsOf(m *Promotion) Check {
	const name = "drills"
	hasBackend := slices.ContainsFunc(f.contents.Find(m.Name).Parts(), func(part *workflow.Skill) bool {
		return part.Inner == nil && part.Executor != nil && part.Executor.Kind != executor.Transform
	})
	drillsIt := func(c golden.Case) bool { return c.Names(m.Name) && c.Task.Assignment == nil }
	if !hasBackend && !slices.ContainsFunc(f.contents.Drills, drillsIt) {
		return Check{Name: name, Status: gate.NotJudged, Detail: "it has no backend to break"}
	}
	again := command(f.project, "drill", f.use...)
	if len(f.moving) == 1 {
		again = command(f.project, "drill", append(slices.Clone(f.use), "--skill", m.Name)...)
	}
	basis := f.contents.DrillBasis()
	run, why, err := choose(f.drills, func(header *record.Header) string { return f.drillsUnfit(header, m.Name, basis) }, f.unfit)
	if err != nil {
		return failed(name, again, "%v", err)
	} else if run == nil {
		return failed(name, again, "%s", cmp.Or(why, "it has not been drilled"))
	}
	gates, own := harness.Assess(run).Verdict.Gates, naming(run, m.Name)
	counts := func(g gate.Gate) bool { return own[g.Case] }
	m.evidence.DrillRun = run.ID
	m.evidence.Drills = count(gates, func(g gate.Gate) bool { return counts(g) && !isGap(g) })
	if worst, which := worstOf(gates, counts); worst != gate.Pass {
		return Check{Name: name, Status: worst, Detail: which, Command: again}
	}
	// A gap that gets this far has a waiver.
	waived := slices.DeleteFunc(slices.Clone(gates), func(g gate.Gate) bool { return !counts(g) || !isGap(g) })
	for _, left := range run.Drills.Undrilled {
		excuses := func(g gate.Gate) bool { return g.Drill.Workflow == left.Workflow && g.Drill.Step == left.Step }
		if (left.Skill == m.Name || left.Workflow == m.Name) && !slices.ContainsFunc(waived, excuses) {
			return failed(name, again, "step %s of %s was not drilled: %s", left.Step, left.Workflow, left.Why)
		}
	}
	if m.evidence.Drills.Total == 0 && len(waived) == 0 {
		return failed(name, again, "run %s has no drill of it", run.ID)
	}
	check := passed(name, "%d of %d pass, in run %s", m.evidence.Drills.Hits, m.evidence.Drills.Total, run.ID)
	for _, g := range waived {
		check.Detail += "; step " + g.Drill.Step + " of " + g.Drill.Workflow +
			" was not drilled (waived: " + g.Drill.Waived + ")"
	}
	return check
}

// isGap holds for the drill that only says that a step was not exercised.
func isGap(g gate.Gate) bool { return g.Drill != nil && g.Drill.Kind == record.CleanRun }

func (f *proof) drillsUnfit(header *record.Header, skill, basis string) string {
	switch drills := header.Drills; {
	case drills == nil || drills.Exec != "":
		return "did not drill the project's workflows"
	case header.Selection.Partial() && !slices.Contains(drills.Skills, skill):
		return "is partial, and lacks some of its drills"
	case drills.Basis != basis && header.Environment == f.project.Environment:
		return "is stale: skills, stubs, cases or waivers have changed since"
	default:
		return f.outdated(header)
	}
}
