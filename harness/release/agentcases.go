package release

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// agentCases checks the agent cases that name the skill, or in which it was loaded. With none, there is no check.
func (f *proof) agentCases(m *Promotion) []Check {
	const name = "agent cases"
	own, ungated := map[string]bool{}, []*record.Trial{}
	var cases stage.Count
	for i := range f.model.Rows {
		c, result := f.model.Rows[i].Case, &f.model.Results[i]
		trials := f.model.Rows[i].First(result.Trials)
		loads := func(t *record.Trial) bool { return t != nil && slices.Contains(t.Fired, m.Name) }
		if c.Kind() != golden.AgentCase || !c.Names(m.Name) && !slices.ContainsFunc(trials, loads) {
			continue
		}
		if own[c.ID] = true; f.model.Schedule.OwnThreshold(c) == nil {
			ungated = append(ungated, trials...)
		}
		if cases.Total++; f.result.Verdict.Case(f.model.Name, result).Status == gate.Pass {
			cases.Hits++
		}
	}
	if cases.Total == 0 {
		return nil
	}
	if m.skill.RoutedOnly() {
		m.evidence.Cases = cases
	}
	// A baseline makes a warning of a case that failed when it was saved. That excuses a pull request, but no release.
	gates := slices.Clone(f.result.Verdict.Gates)
	for i := range gates {
		if gates[i].Status == gate.Warn {
			gates[i].Status = gate.Fail
		}
	}
	counts := func(g gate.Gate) bool { return f.concerns(g) && g.OfTask() && own[g.Case] }
	if worst, which := worstOf(gates, counts); worst != gate.Pass {
		return []Check{f.checkOf(name, worst, which)}
	}
	// The cases that a baseline has may be tried only once, so they are held to the usual share together.
	if len(ungated) > 0 {
		if status, detail := gate.AtLeast(golden.OutOf(8, 10), summary.TallyOf(ungated, nil, "")); status != gate.Pass {
			return []Check{f.checkOf(name, status, detail)}
		}
	}
	return []Check{passed(name, "%d of %s passed", cases.Hits, phrase.Plural(cases.Total, "agent case"))}
}
