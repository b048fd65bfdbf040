package release

import (
	"os"
	"slices"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const mostNamed = 3

// judge holds a run to the project's own thresholds and baseline, whatever flags it was made with.
func (f *proof) judge(run *record.Run) (err error) {
	name := f.project.Release.Model
	run.Gates, run.Base, run.Saving, run.Accepted = f.project.Gates, nil, false, false
	run.Measures = run.Gates.Apply(run.Measures)
	if f.result, err = f.against(run, f.project.Baseline); err != nil {
		return err
	}
	f.model = &f.result.Models[slices.IndexFunc(f.result.Models, func(m summary.Model) bool { return m.Name == name })]
	check := passed("run", "%s is complete and fresh, and passes on %s", run.ID, name)
	if worst, which := worstOf(f.result.Verdict.Gates, f.concerns); worst == gate.Fail {
		check = failed("run", f.rerun(), "run %s failed: %s", run.ID, which)
		if !slices.ContainsFunc(f.result.Verdict.Gates, func(g gate.Gate) bool { return f.concerns(g) && g.OfTask() && g.Status == gate.Fail }) {
			check = f.ofChoices(check)
		}
	} else if worst == gate.Inconclusive {
		check = failed("run", f.rerun("--resume"), "run %s is inconclusive: %s", run.ID, which)
	}
	regression, err := f.regression(run)
	f.checks = append(f.checks, check, regression)
	if caveat := f.model.Definition.Caveat(); caveat != "" {
		f.checks = append(f.checks, warned("release model", "%s", caveat))
	}
	f.noteNeighbours()
	return err
}

func (f *proof) concerns(g gate.Gate) bool {
	return g.Model == "" || g.Model == f.project.Release.Model
}

// against assesses a run with the baseline at a path, or with none.
func (f *proof) against(run *record.Run, path string) (*harness.Result, error) {
	again := *run
	if again.Baseline = nil; path == "" {
		return harness.Assess(&again), nil
	}
	baseline, err := harness.OpenBaseline(f.project.Store(), path)
	if err != nil {
		return nil, err
	}
	baseline = baseline.NamedAs(run)
	// Confirmation trials speak only of the baseline that they were run against.
	again.Baseline, again.Confirms = baseline, run.Confirms && hash.Of([]any{baseline}) == hash.Of([]any{run.Baseline})
	return harness.Assess(&again), nil
}

// worstOf returns the worst status among some gates, which are sorted, and words for the first few that have it.
func worstOf(gates []gate.Gate, counts func(gate.Gate) bool) (worst gate.Status, which string) {
	var named []string
	worst = gate.Pass
	for _, g := range gates {
		if counts(g) && (g.Status == gate.Fail || g.Status == gate.Inconclusive) && (worst == gate.Pass || g.Status == worst) {
			worst, named = g.Status, append(named, g.Title()+" ("+g.Detail+")")
		}
	}
	return worst, phrase.List(named, mostNamed)
}

func compares(result *harness.Result, model string) bool {
	compared := result.Comparison.Find(model)
	return compared != nil && compared.Paired > 0
}

// regression uses the project's baseline if that has the release model, and otherwise the run behind the latest release.
func (f *proof) regression(run *record.Run) (_ Check, err error) {
	const name = "regression"
	result, model, released := f.result, f.project.Release.Model, f.stages.BaselinePath()
	f.baseline = f.project.Baseline
	if _, missing := os.Stat(released); !compares(result, model) && missing == nil {
		if result, err = f.against(run, released); err != nil {
			return Check{}, err
		}
		f.baseline = released
	}
	if !compares(result, model) {
		if f.baseline = ""; slices.ContainsFunc(f.moving, func(m *Promotion) bool { return f.stages.Skills[m.Name].IsLive() }) {
			return failed(name, f.rerun("--save-baseline", released), "no baseline has these cases on %s, so a regression would go unseen; accept a run as the baseline", model), nil
		}
		return Check{Name: name, Status: gate.NotJudged, Detail: "a first release, with no baseline"}, nil
	}
	isTest := func(g gate.Gate) bool { return g.Test != nil && f.concerns(g) }
	if worst, which := worstOf(result.Verdict.Gates, isTest); worst != gate.Pass {
		return failed(name, f.rerun("--baseline", f.baseline), "against %s: %s; if that is meant, save a run over that baseline with --accept", f.baseline, which), nil
	}
	if !result.Run.Confirms && slices.ContainsFunc(result.Verdict.Gates, func(g gate.Gate) bool { return isTest(g) && g.Test.Finding == compare.Suspect }) {
		return failed(name, f.rerun("--baseline", f.baseline), "the run is worse than %s, and only confirmation trials can tell that from noise", f.baseline), nil
	}
	return passed(name, "none against %s, on %s", f.baseline, phrase.Plural(result.Comparison.Find(model).Paired, "case")), nil
}

// noteNeighbours warns when the run saw other versions of the other skills than real tasks will.
func (f *proof) noteNeighbours() {
	var others []string
	for _, skill := range f.result.Run.Skills {
		staged := f.stages.Skills[skill.Name]
		if staged.IsLive() && staged.Find(skill.Content).Stage != stage.Live && !slices.ContainsFunc(f.moving, func(m *Promotion) bool { return m.Name == skill.Name }) {
			others = append(others, skill.Name)
		}
	}
	if len(others) > 0 {
		f.checks = append(f.checks, warned("other skills", "the run had versions of %s that are not live", phrase.List(others, mostNamed)))
	}
}

func (f *proof) saveBaseline(path string) error {
	return compare.BaselineOf(f.result.Run, []summary.Model{*f.model}).Save(path)
}
