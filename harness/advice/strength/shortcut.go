package strength

import (
	"context"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
)

// A whole run for each breakage takes long in a large catalogue. These find the same answer with less, where they can.

// goesUnseen reports whether a gutted body leaves the verdict as it is, because no case loads it.
func (m *measurer) goesUnseen(e edit) bool {
	if e.Kind != GuttedBody || m.reachesTask(e) {
		return false
	}
	// The gate is stricter with an edited skill that has lost cases or trials since the baseline.
	since := m.clean.Comparison
	return since == nil || len(since.Removed)+len(since.Relabelled) == 0 &&
		!slices.ContainsFunc(since.Models, func(model compare.Model) bool { return model.MayHaveLost() })
}

// failsOnOwnCases asks builtin only the cases that name the skill, and returns a failed gate that reads no others.
// It returns nil if there is none, and then only the whole run can tell.
func (m *measurer) failsOnOwnCases(ctx context.Context, b broken) (*gate.Gate, error) {
	if b.Description == nil || len(b.cases) < len(m.Run.Cases) ||
		slices.ContainsFunc(m.testers, func(on runner.Tester) bool { return !on.Free }) {
		return nil, nil
	}
	run, asked, lost := b.asRun(m.header), map[string]bool{}, 0
	for i, on := range m.testers {
		var jobs []target.Job
		for _, j := range m.naming[b.skill] {
			row := &m.clean.Models[i].Rows[j]
			asked[row.Case.ID] = true
			for repeat, before := range row.Trials {
				if jobs = append(jobs, target.Job{Case: row.Case, Repeat: repeat}); before.Passed() {
					lost++
				}
			}
		}
		trials, err := m.ask(ctx, on, b, jobs, false)
		if err != nil {
			return nil, err
		}
		for j := range trials {
			if trials[j].Passed() {
				lost--
			}
		}
		run.Trials = append(run.Trials, trials...)
	}
	if lost <= 0 {
		return nil, nil
	}
	// The unbroken trials stand in for the rest, since a skill's level of significance depends on the other skills.
	run.Trials = append(slices.DeleteFunc(slices.Clone(m.clean.Run.Trials),
		func(t record.Trial) bool { return asked[t.Case] }), run.Trials...)
	for _, g := range harness.Judge(run).Verdict.Gates {
		ownOnly := strings.Contains(g.Rule, grade.Accuracy) || strings.Contains(g.Rule, grade.WeakLabels)
		if g.Status == gate.Fail && g.Skill == b.skill && ownOnly && m.isNew(g) {
			return &g, nil
		}
	}
	return nil, nil
}
