// Package gate turns a run's figures into a verdict. Each model is judged alone, and errors never decide.
package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Status is the answer of a gate, or of a run.
type Status string

// The statuses. A run's is one of the first three.
const (
	Fail         Status = "fail"
	Inconclusive Status = "inconclusive"
	Pass         Status = "pass"
	Warn         Status = "warn" // past a threshold that does not decide
	NotJudged    Status = "not_judged"
)

func (s Status) rank() int {
	return slices.Index([]Status{Fail, Inconclusive, Warn, NotJudged, Pass}, s)
}

// Gate is one rule with its answer.
type Gate struct {
	Rule   string           `json:"gate"`
	Model  string           `json:"model,omitempty"`
	Skill  string           `json:"skill,omitempty"`
	Case   string           `json:"case,omitempty"`
	Status Status           `json:"status"`
	Detail string           `json:"detail"`
	Source problem.Position `json:"source,omitzero"`
	// Test is the comparison behind a regression gate.
	Test *compare.Test `json:"-"`
	// Drill is what lies behind the gate of a drill.
	Drill *transcript.Drill `json:"-"`
	// WantsAll is set when only the cases that --changed left out can decide the gate.
	WantsAll bool `json:"-"`

	excusable bool    // a baseline that was accepted with it failing would excuse it
	shortfall bool    // and the baseline does
	share     float64 // of good trials
}

// Title names the gate within its model.
func (g Gate) Title() string {
	title := strings.ReplaceAll(g.Rule, "_", " ")
	switch {
	case g.Skill != "":
		return g.Skill + ": " + strings.TrimPrefix(title, "skill ")
	case g.Case != "":
		return g.Case + ": " + title
	default:
		return title
	}
}

// Verdict is the answer for a whole run.
type Verdict struct {
	Status Status
	Gates  []Gate   // failed first
	Gaps   []string // what the run did not cover
	// AwaitsMerge is set for a shard that has done its part; only the merged run can pass.
	AwaitsMerge bool

	caseGates map[[2]string]*Gate // by target and case
}

// Judge applies every gate. comparison is nil without a baseline.
func Judge(run *record.Run, models []summary.Model, comparison *compare.Comparison) Verdict {
	var gates []Gate
	sharded := run.Selection.Shard.Count > 0
	for i := range models {
		model := &models[i]
		own := caseGates(model)
		if sharded {
			own = append(own, shardGate(model))
		} else {
			compared := comparison.Find(model.Name)
			suite, bySkill := thresholdGates(run, model, models, compared)
			own = slices.Concat(regressionGates(run, compared), suite, own, bySkill, knownTasks(run, model, compared))
		}
		for _, g := range own {
			g.Model = model.Name
			gates = append(gates, g)
		}
	}
	if !hasRouting(run) {
		gates = slices.DeleteFunc(gates, func(g Gate) bool { return g.Status == NotJudged })
	}
	gates = slices.Concat(baselineGates(run, comparison), runGates(run, gates), modelFaultGates(run), gates)
	excuseAccepted(run, gates)
	gates = withoutModels(run, gates)
	locate(run, gates)
	slices.SortStableFunc(gates, func(a, b Gate) int { return cmp.Compare(a.Status.rank(), b.Status.rank()) })

	verdict := Verdict{Status: Pass, Gates: gates}
	verdict.Gaps = slices.Concat(shortfallGaps(gates), gaps(run, models), listingGaps(models), baselineGaps(run, comparison))
	if len(gates) > 0 && gates[0].Status.rank() <= Inconclusive.rank() {
		verdict.Status = gates[0].Status
	} else if sharded {
		verdict.Status, verdict.AwaitsMerge = Inconclusive, true
	}
	verdict.nameUnmeasured(run)
	verdict.caseGates = map[[2]string]*Gate{}
	for i, g := range slices.Backward(gates) { // so that the worst stays
		if g.Case != "" {
			verdict.caseGates[[2]string{g.Model, g.Case}] = &gates[i]
		}
	}
	return verdict
}

// decide is the error rule: a gate passes only if it would with every error against it,
// and fails only if it would with every error for it.
func decide(passes func(errorsAreGood bool) bool) Status {
	switch {
	case passes(false):
		return Pass
	case passes(true):
		return Inconclusive
	default:
		return Fail
	}
}

func runGates(run *record.Run, others []Gate) []Gate {
	if run.Drills != nil {
		return drillRunGates(run)
	}
	if reason := run.Unfinished(); reason != "" {
		return []Gate{{Rule: "finished", Status: Inconclusive, Detail: "the run stopped early (" + reason + "); --resume goes on from here"}}
	}
	if slices.ContainsFunc(others, func(g Gate) bool { return g.Status != NotJudged }) {
		return nil
	}
	if changed := run.Selection.Changed; changed != nil && len(changed.Skills) == 0 && onlyWeak(run) {
		detail := "nothing that a model sees has changed since "
		if len(changed.Untested) > 0 {
			detail = "no case runs what has changed since "
		}
		return []Gate{{Rule: "unchanged", Status: Pass, Detail: detail + changed.Ref}}
	}
	if len(run.Cases) > 0 && onlyWeak(run) {
		const detail = "weak labels are judged only against a baseline"
		return []Gate{{Rule: "coverage", Status: Inconclusive, Detail: detail}}
	}
	return []Gate{{Rule: "coverage", Status: Inconclusive, Detail: "no gate has a case to judge"}}
}

func shardGate(model *summary.Model) Gate {
	answered := model.Trials - model.Errors
	g := Gate{Rule: "shard_answered", Status: Pass, Detail: fmt.Sprintf("%d of %d trials answered", answered, model.Planned)}
	// A few errors are for the merged run's gates to weigh.
	if model.Planned > 0 && answered == 0 {
		g.Status = Inconclusive
	}
	return g
}

func locate(run *record.Run, gates []Gate) {
	sources := make(map[string]problem.Position, len(run.Skills))
	for _, skill := range run.Skills {
		sources[skill.Name] = skill.Source
	}
	for i := range gates {
		if gates[i].Skill != "" {
			gates[i].Source = sources[gates[i].Skill]
		}
	}
}

// Reason says in one line why the verdict is what it is, and what it does not cover.
func (v Verdict) Reason() string {
	count := map[Status]int{}
	for _, g := range v.Gates {
		count[g.Status]++
	}
	noun := "gate"
	if slices.ContainsFunc(v.Gates, func(g Gate) bool { return g.Rule == DrillRule }) {
		noun = DrillRule
	}
	var reason string
	switch {
	case v.AwaitsMerge:
		reason = "this shard is done"
	case v.Status == Fail:
		reason = phrase.Plural(count[Fail], noun) + " failed"
	case len(v.Gates) > 0 && v.Gates[0].Model+v.Gates[0].Case == "" && v.Gates[0].Status == v.Status:
		reason = v.Gates[0].Detail
	case v.Status == Inconclusive:
		reason = phrase.Plural(count[Inconclusive], noun) + " could not be decided"
	case count[Warn] > 0:
		reason = "no " + noun + " failed, " + phrase.Plural(count[Warn], "warning")
	default:
		reason = "no " + noun + " failed"
	}
	return strings.Join(append([]string{reason}, v.Gaps...), "; ")
}
