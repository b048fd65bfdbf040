package release

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// about checks what the proof shows of one version, and fills in its evidence.
func (f *proof) about(m *Promotion) (checks []Check) {
	if f.contents == nil {
		return nil
	}
	if m.evidence = (stage.Evidence{}); f.result != nil {
		run, definition := f.result.Run, f.model.Definition
		m.evidence = stage.Evidence{
			Run: run.ID, Measured: run.Started, Environment: run.Environment, Baseline: f.project.Relative(f.baseline),
			Model: definition.Name, Served: f.model.Served, ModelHash: definition.Hash(), ModelID: definition.ModelID(),
		}
		if i := slices.IndexFunc(f.model.Skills, func(s summary.Skill) bool { return s.Name == m.Name }); !m.skill.Hidden {
			checks = append(checks, f.routing(m, &f.model.Skills[i]), f.falseTriggers(m, &f.model.Skills[i]))
			if called := f.model.Skills[i].Groups[grade.Arguments]; called.Cases > 0 {
				status, detail := f.within(grade.Arguments, called.Tally)
				checks = append(checks, f.checkOf("arguments", status, detail))
			}
		} else if unmeasurable(m.skill) {
			checks = append(checks, failed("routing", "", "it is hidden from routing and has nothing to execute, so no run can vouch for it"))
		}
		if !m.skill.RoutedOnly() {
			checks = append(checks, f.cases(m), f.executed(m))
		}
		checks = append(checks, f.agentCases(m)...)
	}
	if !m.skill.RoutedOnly() {
		checks = append(checks, f.drillsOf(m))
	}
	return checks
}

func (f *proof) within(measure string, tally summary.Tally) (gate.Status, string) {
	return gate.Within(f.result.Run, f.model.Of(measure).Measure, tally)
}

// unmeasurable holds for a skill that is neither routed to nor executed.
func unmeasurable(skill *workflow.Skill) bool { return skill.Hidden && skill.RoutedOnly() }

func (f *proof) routing(m *Promotion, figures *summary.Skill) Check {
	const name = "routing"
	group, least := figures.Groups[grade.Accuracy], *f.project.Release.MinTrials
	m.evidence.Routing = stage.Count{Hits: group.Good, Total: group.Good + group.Bad}
	switch {
	case group.Planned() >= least:
	case group.Cases == 0 && !m.skill.RoutedOnly():
		return failed(name, f.rerun(), "it needs %s and has 0; add cases with `expect: %s`, or if it is only a step, "+
			"give it `internal: true`", phrase.Plural(least, "trial"), m.Name)
	case group.Cases == 0 || f.model.Definition.Ranks:
		return failed(name, f.rerun(), "it needs %s and has %d; add cases with `expect: %s`", phrase.Plural(least, "trial"), group.Planned(), m.Name)
	default:
		repeat := strconv.Itoa((least + group.Cases - 1) / group.Cases)
		return failed(name, f.rerun("--repeat", repeat), "it needs %d trials and has %d; add cases with `expect: %s`, or repeat them", least, group.Planned(), m.Name)
	}
	status, detail := gate.AtLeast(*f.project.Release.Routing, group.Tally)
	return f.ofChoices(f.checkOf(name, status, detail))
}

// falseTriggers holds each kind of negative to the limit alone, so that many easy ones cannot hide the hard ones.
func (f *proof) falseTriggers(m *Promotion, figures *summary.Skill) Check {
	const name = "false triggers"
	m.evidence.FalseTriggers = stage.Count{Hits: figures.FalseTriggerRate.Hits, Total: figures.FalseTriggerRate.Total}
	if slices.Contains(f.project.Neutral, m.Name) && figures.Groups[grade.FalseTriggers].Cases == 0 {
		return Check{Name: name, Status: gate.NotJudged, Detail: "a neutral skill may fire on any case"}
	}
	if figures.Groups[grade.FalseTriggers].Cases+figures.Unasked.Cases == 0 {
		return failed(name, f.rerun(), "no case forbids it; add cases with `not: [%s]` or `expect: no_skill`", m.Name)
	}
	var all summary.Tally
	for _, group := range []summary.Group{figures.Groups[grade.FalseTriggers], figures.Unasked} {
		if group.Cases == 0 {
			continue
		}
		if status, detail := f.within(grade.FalseTriggers, group.Tally); status != gate.Pass {
			return f.ofChoices(f.checkOf(name, status, detail))
		}
		all = summary.Tally{Good: all.Good + group.Good, Bad: all.Bad + group.Bad, Unknown: all.Unknown + group.Unknown}
	}
	status, detail := f.within(grade.FalseTriggers, all)
	return f.checkOf(name, status, detail)
}

func (f *proof) checkOf(name string, status gate.Status, detail string) Check {
	check := Check{Name: name, Status: status, Detail: detail}
	switch status {
	case gate.Inconclusive:
		check.Command = f.rerun("--resume")
	case gate.Fail:
		check.Command = f.rerun()
	}
	return check
}

// ofChoices points a failed check of routing at the misses, where the router would only make them again.
func (f *proof) ofChoices(check Check) Check {
	if check.Status != gate.Fail || !f.model.Definition.Ranks {
		return check
	}
	words := []string{"skilldrill", "report", f.result.Run.ID, "--verbose"}
	if f.project.File != "" && f.project.File != project.FileName {
		words = append(words, "--config", f.project.File)
	}
	check.Detail += "; " + f.model.Name + " chooses the same every time, so mend the descriptions, examples or cases first. To see the misses:"
	check.Command = phrase.Command(words...)
	return check
}

// cases covers the skill's own and those of every workflow that uses it.
func (f *proof) cases(m *Promotion) Check {
	const name = "cases"
	own := naming(f.result.Run, m.Name)
	counts := func(g gate.Gate) bool { return f.concerns(g) && g.OfTask() && own[g.Case] }
	if m.evidence.Cases = count(f.result.Verdict.Gates, counts); m.evidence.Cases.Total == 0 {
		return failed(name, f.rerun(), "no skill or workflow case runs it; add one beside it")
	}
	if worst, which := worstOf(f.result.Verdict.Gates, counts); worst != gate.Pass {
		return f.checkOf(name, worst, which)
	}
	return passed(name, "%d of %d skill and workflow cases pass", m.evidence.Cases.Hits, m.evidence.Cases.Total)
}

// naming returns the ids of the cases and drills that run a skill.
func naming(run *record.Run, skill string) map[string]bool {
	ids := map[string]bool{}
	for i := range run.Cases {
		if c := &run.Cases[i]; !c.Routes() && c.Names(skill) {
			ids[c.ID] = true
		}
	}
	return ids
}

func count(gates []gate.Gate, counts func(gate.Gate) bool) (total stage.Count) {
	for _, g := range gates {
		if !counts(g) {
			continue
		}
		if total.Total++; g.Status == gate.Pass || g.Status == gate.Warn {
			total.Hits++
		}
	}
	return total
}

// executed wants a passing trial in which this very version did its work: not a case's stub, a stub of its backend or of its model.
func (f *proof) executed(m *Promotion) Check {
	const name = "executed"
	byBackend := map[engine.Backend]int{}
	for _, row := range f.model.Rows {
		for _, trial := range row.Trials {
			if trial == nil || trial.Outcome != golden.Correct || trial.Task == nil {
				continue
			}
			for _, backend := range backendsOf(m, trial.Task) {
				byBackend[backend]++
			}
		}
	}
	onStubModel := 0
	if !f.model.Definition.Prompts {
		onStubModel = byBackend[engine.ModelBackend]
	}
	genuine := byBackend[engine.RemoteBackend] + byBackend[engine.LocalBackend] + byBackend[engine.NoBackend] + byBackend[engine.ModelBackend] - onStubModel
	switch {
	case genuine > 0:
		return passed(name, "calls that it answered itself: %d", genuine)
	case onStubModel > 0:
		return failed(name, "",
			"the run stubbed its prompt, as %s is not a language model; name one as the release model", f.model.Name)
	case slices.Contains(f.result.Run.LiveOnce, m.Name):
		return failed(name, f.rerun(), "no trial that reached its real backend passed")
	case byBackend[engine.StubBackend] > 0:
		return failed(name, f.rerun(), "the run stubbed its backend, and it must reach a real one")
	case byBackend[engine.ScriptBackend] > 0:
		return failed(name, f.rerun(), "the run stubbed it in every case; add a case that executes it")
	default:
		return failed(name, f.rerun(), "no passing case executed %s with success", cmp.Or(m.Version, "it"))
	}
}

// backendsOf lists what answered each successful call to the version in a task.
func backendsOf(m *Promotion, trace *engine.Trace) (backends []engine.Backend) {
	if m.skill.IsFile() && trace.Workflow == m.Name && trace.State == task.Done && !slices.ContainsFunc(trace.Steps, func(s engine.StepTrace) bool { return s.Skill == m.Name }) {
		return []engine.Backend{engine.NoBackend}
	}
	for _, attempt := range trace.Attempts {
		ran := func(step engine.StepTrace) bool {
			return step.ID == attempt.Step && step.Version == m.Version && step.Status == task.StepDone
		}
		if attempt.Skill == m.Name && attempt.Failure == nil && slices.ContainsFunc(trace.Steps, ran) {
			backends = append(backends, attempt.Backend)
		}
	}
	return backends
}
